// What a thrown value says.

import { toJson } from "./json.js";

/** @param {any} error */
export function describe(error) {
  if (typeof error?.message === "string") return error.message || String(error);
  try {
    return typeof error === "object" ? toJson(error) : String(error);
  } catch {
    return "The page threw a value that cannot be shown.";
  }
}
