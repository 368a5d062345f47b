// An isolated world of its own: fetches a file that the site publishes.

export { publishedFile } from "../reading/isolated/published-file.js";
