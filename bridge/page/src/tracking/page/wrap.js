// Wraps the browser's functions and classes without changing how they look to the page.

/** The function behind each of our proxies. @type {WeakMap<Function, Function>} */
const originals = new WeakMap();
const inherits = Object.prototype.isPrototypeOf;

/** A proxy keeps a function's name, length and other properties. @param {Function} original @param {ProxyHandler<any>} traps */
function proxyOf(original, traps) {
  const proxy = new Proxy(original, traps);
  originals.set(proxy, original);
  return proxy;
}

/** A proxy prints without its function's name, and Sentry takes that for a function that someone has patched. */
export function printAsNative() {
  wrapForAnyReceiver(Function.prototype, "toString", (original, self, values) => {
    let printed = self;
    while (originals.has(printed)) printed = originals.get(printed);
    return Reflect.apply(original, printed, values);
  });
}

/** @typedef {(original: Function, self: any, values: any[]) => unknown} Apply */

/** @param {any} holder @param {string} name @param {Apply} apply */
export function wrapForAnyReceiver(holder, name, apply) {
  if (typeof holder?.[name] === "function") holder[name] = proxyOf(holder[name], { apply });
}

/**
 * A call on anything but one of this frame's own objects goes straight to the browser. It is either a mistake, which
 * the browser has its own error for, or a function that was borrowed. Sentry borrows `fetch` and `setTimeout` from a
 * frame that it then removes, and no callback of ours would run there any more.
 * @param {any} holder the window, or a class's prototype
 * @param {string} name
 * @param {Apply} apply
 */
export function wrap(holder, name, apply) {
  const own = window;
  /** @type {(self: any) => boolean} */
  const isOwn = holder === own ? (self) => (self ?? own) === own : (self) => inherits.call(holder, self);
  wrapForAnyReceiver(holder, name, (original, self, values) =>
    isOwn(self) ? apply(original, self, values) : Reflect.apply(original, self, values),
  );
}

/** @param {any} holder @param {string} name @param {{get: Apply, set: Apply}} accessors */
export function wrapProperty(holder, name, { get, set }) {
  const original = /** @type {any} */ (Object.getOwnPropertyDescriptor(holder, name));
  Object.defineProperty(holder, name, {
    get: proxyOf(original.get, { apply: get }),
    set: proxyOf(original.set, { apply: set }),
  });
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
