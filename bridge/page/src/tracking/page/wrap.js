// Wraps the browser's functions and classes without changing how they look to the page.

/** A proxy keeps a function's name and length, but prints without the name, which Sentry takes for a patched one.
 * @param {Function} original @param {ProxyHandler<any>} traps */
function proxyOf(original, traps) {
  const printed = () => original.toString();
  /** @type {any} */
  const proxy = new Proxy(original, {
    ...traps,
    get: (target, key, receiver) => {
      const found = Reflect.get(target, key, receiver);
      return key === "toString" && receiver === proxy && !Object.hasOwn(target, key) ? printed : found;
    },
  });
  return proxy;
}

/**
 * @param {any} holder
 * @param {string} name
 * @param {(original: Function, self: any, values: any[]) => unknown} apply
 */
export function wrap(holder, name, apply) {
  if (typeof holder?.[name] === "function") holder[name] = proxyOf(holder[name], { apply });
}

/** @param {string} name of a global class @param {(made: any, values: any[]) => void} see gets each instance before the page does */
export function onConstruct(name, see) {
  const original = Reflect.get(window, name);
  if (typeof original !== "function") return;
  const proxy = proxyOf(original, {
    construct(target, values, newTarget) {
      const made = Reflect.construct(target, values, newTarget);
      see(made, values);
      return made;
    },
  });
  Reflect.set(window, name, (original.prototype.constructor = proxy));
}
