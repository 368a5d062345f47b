// Zod schemas, which the @mcp-b libraries take where the browser takes only JSON Schema.

const isZod = (/** @type {any} */ value) => typeof value?.safeParse === "function";
const isShape = (/** @type {any} */ value) => !!value && !isZod(value) && Object.values(value).some(isZod);

/** @param {Record<string, any>} shape @returns {object} */
function shapeAsJson(shape, depth = 0) {
  const fields = Object.entries(shape);
  return {
    type: "object",
    properties: Object.fromEntries(fields.map(([name, field]) => [name, zodAsJson(field, depth + 1)])),
    required: fields.filter(([, field]) => !field.isOptional?.()).map(([name]) => name),
  };
}

/** What this leaves open, Zod itself still checks. @param {any} schema @returns {object} */
function zodAsJson(schema, depth = 0) {
  const own = depth > 16 ? {} : (schema?._def ?? {});
  const kind = String(own.typeName ?? own.type)
    .replace("Zod", "")
    .toLowerCase();
  const inner = (/** @type {unknown} */ part) => zodAsJson(part, depth + 1);
  const described = schema?.description ? { description: schema.description } : {};
  if (["string", "number", "boolean"].includes(kind)) return { type: kind, ...described };
  if (kind === "enum") return { enum: schema.options, type: typeof schema.options[0], ...described };
  if (kind === "array") return { type: "array", items: inner(schema.element), ...described };
  if (kind === "object") return { ...shapeAsJson(schema.shape, depth), ...described };
  if (kind === "nullable") return { anyOf: [inner(own.innerType), { type: "null" }], ...described };
  return { ...((own.innerType ?? own.schema) && inner(own.innerType ?? own.schema)), ...described };
}

/** @param {any} schema JSON Schema or its text, a Standard Schema, a Zod schema, or an object of those */
export function asJsonSchema(schema) {
  if (typeof schema === "string") return JSON.parse(schema);
  if (schema?.["~standard"]?.jsonSchema) return schema["~standard"].jsonSchema.input({ target: "draft-2020-12" });
  return isZod(schema) ? zodAsJson(schema) : isShape(schema) ? shapeAsJson(schema) : schema;
}

/** The arguments with Zod's defaults and transforms applied. Throws if it refuses one. @param {any} schema @param {any} input */
export function parsedBy(schema, input) {
  if (isZod(schema)) return schema.parse(input);
  if (!isShape(schema)) return input;
  const parsed = Object.entries(schema).map(([name, field]) => {
    const { success, data, error } = field.safeParse(input?.[name]);
    if (!success) throw new TypeError(`${name}: ${error.issues[0].message}`);
    return [name, data];
  });
  return Object.fromEntries(parsed.filter(([, value]) => value !== undefined));
}
