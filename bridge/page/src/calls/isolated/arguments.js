// Flattens a call's arguments.

/** The names and values by which a request can be known to carry a call's arguments. @param {object} input */
export function fieldsIn(input) {
  /** @type {Field[]} */
  const fields = [];
  const pending = Object.entries(input).slice(0, 100);
  for (const [name, value] of pending) {
    if (value === null || typeof value !== "object") fields.push([name, `${value}`]);
    else if (pending.length < 200)
      for (const [key, each] of Object.entries(value).slice(0, 100))
        pending.push([Array.isArray(value) ? name : key, each]);
  }
  return fields.filter(([, value]) => value && value.length <= 500);
}
