// Wraps the browser's functions and classes without changing how they look to the page.

/**
 * A proxy keeps the function's name, length and `[native code]`.
 * @param {any} holder
 * @param {string} name
 * @param {(original: Function, self: any, values: any[]) => unknown} apply
 */
export function wrap(holder, name, apply) {
  if (typeof holder?.[name] === "function") holder[name] = new Proxy(holder[name], { apply });
}

/** @param {string} name of a global class @param {(made: any, values: any[]) => void} see gets each instance before the page does */
export function onConstruct(name, see) {
  const original = Reflect.get(window, name);
  if (typeof original !== "function") return;
  const proxy = new Proxy(original, {
    construct(target, values, newTarget) {
      const made = Reflect.construct(target, values, newTarget);
      see(made, values);
      return made;
    },
  });
  Reflect.set(window, name, (original.prototype.constructor = proxy));
}
