// A tool's schemas, on their way to the browser and to the bridge.

import { CALL_KEY, DECLARED } from "../../shared/channel.js";
import { fromJson, toJson, unpatched } from "../../shared/json.js";

const CLOSES = ["additionalProperties", "unevaluatedProperties", "propertyNames", "maxProperties"];

/**
 * The input schema to register. A browser may check arguments against it, so one that refuses unknown arguments is
 * opened to `CALL_KEY`, and to nothing else.
 * @param {any} schema
 */
export function forTheBrowser(schema) {
  if (!schema || typeof schema !== "object") return schema;
  try {
    const declared = toJson(schema);
    const root = CLOSES.some((keyword) => declared.includes(keyword)) && fromJson(declared);
    return unpatched(root && openToCallKey(root) ? { ...root, [DECLARED]: declared } : schema);
  } catch {
    return schema; // The browser says what is wrong with it.
  }
}

/** Changes each subschema that applies to the arguments as a whole. False if none needed it. @param {any} root */
function openToCallKey(root) {
  let changed = false;
  const nodes = new Set([root]);
  for (const node of nodes) {
    if (!node || typeof node !== "object") continue;
    if (CLOSES.some((keyword) => (node[keyword] ?? true) !== true)) {
      changed = true;
      node.properties = { ...node.properties, [CALL_KEY]: {} };
      if (node.propertyNames !== undefined) node.propertyNames = { anyOf: [node.propertyNames, { const: CALL_KEY }] };
      if (typeof node.maxProperties === "number") node.maxProperties++;
    }
    const branches = [
      node.allOf,
      node.anyOf,
      node.oneOf,
      node.if,
      node.then,
      node.else,
      Object.values(node.dependentSchemas ?? {}),
    ];
    for (const each of branches.flat()) nodes.add(each);
    if (typeof node.$ref === "string" && node.$ref.startsWith("#/")) {
      const steps = node.$ref
        .split("/")
        .slice(1)
        .map((/** @type {string} */ step) => decodeURIComponent(step).replaceAll("~1", "/").replaceAll("~0", "~"));
      let target = root;
      for (const step of steps) target = target && Object.hasOwn(target, step) ? target[step] : undefined;
      nodes.add(target);
    }
  }
  return changed;
}

/** @param {ToolDefinition} tool */
export function outputOf({ outputSchema }) {
  try {
    return typeof outputSchema === "string" ? outputSchema : toJson(outputSchema);
  } catch {
    return null;
  }
}
