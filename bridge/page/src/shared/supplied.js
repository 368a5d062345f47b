import { emit } from "./channel.js";

/** The page relies on something that we supply and Chromium lacks. `authoring/lint/supplied.py` explains each name.
 * @param {string} name */
export const noteSupplied = (name) => void emit("supplied", { name });
