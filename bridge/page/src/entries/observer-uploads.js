// A part of the observer, for calls that bring files.

import { acceptUploads } from "../files/isolated/uploads.js";

export { stageFile } from "../files/isolated/uploads.js";

acceptUploads();
