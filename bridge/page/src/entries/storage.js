// An isolated world of its own: saves and restores an origin's storage.

export { readStorage } from "../storage/isolated/read.js";
export { writeStorage } from "../storage/isolated/write.js";
