// Describes the browser's functions, and how each takes wrong calls, so that two browsers can be compared.

/** Each function of the window and of its classes, by its path. */
function* functions() {
  for (const name of Object.getOwnPropertyNames(window)) {
    const { value } = Object.getOwnPropertyDescriptor(window, name);
    if (typeof value !== "function" || OURS.includes(name)) continue;
    yield [name, window, name];
    for (const key of value.prototype ? Object.getOwnPropertyNames(value.prototype) : [])
      if (typeof Object.getOwnPropertyDescriptor(value.prototype, key).value === "function")
        yield [`${name}.${key}`, value.prototype, key];
  }
}

const OURS = ["functions", "looks", "ending", "endings", "subclasses", "__tabbridge_adapt"];

function looks() {
  const entries = [...functions()].map(([path, holder, key]) => {
    const { value, ...descriptor } = Object.getOwnPropertyDescriptor(holder, key);
    const printed = [Function.prototype.toString.call(value), `${value}`];
    const links = [value.toString === Function.prototype.toString, value.prototype?.constructor === value];
    const keys = Reflect.ownKeys(value).map(String);
    return [path, JSON.stringify([value.name, value.length, descriptor, keys, printed, links])];
  });
  const { get, set, ...flags } = Object.getOwnPropertyDescriptor(MessagePort.prototype, "onmessage");
  const port = Object.assign(new MessageChannel().port1, { onmessage: looks });
  entries.push(["onmessage", JSON.stringify([`${get} ${set}`, flags, port.onmessage === looks])]);
  return Object.fromEntries(entries);
}

async function ending(attempt) {
  const said = (how, error) => `${how} ${error?.name}: ${error?.message}`;
  try {
    const value = attempt();
    if (!(value instanceof Promise)) return `returns ${typeof value}`;
    const pending = new Promise((done) => setTimeout(done, 5000, "is pending"));
    const settled = value.then(
      (result) => `resolves to ${typeof result}`,
      (error) => said("rejects with", error),
    );
    return await Promise.race([settled, pending]);
  } catch (error) {
    return said("throws", error);
  }
}

async function endings(socketUrl) {
  const opened = () => {
    const xhr = new XMLHttpRequest();
    xhr.open("POST", "/hit/xhr");
    return xhr;
  };
  const element = (tag) => () => document.createElement(tag);
  const receivers = [
    [() => window, "fetch setTimeout setInterval clearTimeout clearInterval requestAnimationFrame"],
    [() => window, "cancelAnimationFrame requestIdleCallback cancelIdleCallback"],
    [() => new XMLHttpRequest(), "open send"],
    [opened, "open send"],
    [() => new Request("/"), "clone"],
    [() => new Response("{"), "json text blob arrayBuffer formData bytes"],
    [() => new Blob(), "text arrayBuffer"],
    [() => new Blob().stream().getReader(), "read"],
    [() => new FileReader(), "readAsText readAsDataURL readAsArrayBuffer"],
    [() => new MessageChannel().port1, "postMessage"],
    [() => new WebSocket(socketUrl), "send close"],
    [() => navigator, "sendBeacon"],
    [() => navigator.locks, "request"],
    [() => scheduler, "postTask yield"],
    [() => crypto.subtle, "digest sign importKey"],
    [() => indexedDB, "open"],
    [() => document.modelContext, "registerTool getTools executeTool"],
    [() => new SubmitEvent("submit"), "respondWith"],
    [element("form"), "submit requestSubmit"],
    [element("dialog"), "close"],
    [element("input"), "click showPicker dispatchEvent addEventListener"],
    [() => () => {}, "toString"],
  ];
  const hostile = new Proxy({}, { get: () => window.missing.property });
  const lists = { none: [], null: [null], symbol: [Symbol(), Symbol()], url: ["http://["], hostile: [hostile, hostile] };
  Object.assign(lists, { options: ["/hit/x", { method: "GET", body: "x" }], number: [5, 5] });
  const found = {};
  for (const [n, [make, names]] of receivers.entries()) {
    for (const name of names.split(" ")) {
      const method = make()[name];
      // A timer would run its first argument as code.
      for (const [kind, values] of Object.entries(/^set/.test(name) ? { none: [], symbol: lists.symbol } : lists))
        found[`${n} ${name} with ${kind}`] = ending(() => method.apply(make(), values));
      for (const [kind, self] of Object.entries({ object: {}, number: 5, null: null }))
        found[`${n} ${name} on ${kind}`] = ending(() => method.call(self, Symbol()));
    }
  }
  for (const name of ["Request", "XMLHttpRequest", "MessageChannel", "WebSocket", "Worker", "BroadcastChannel"]) {
    found[`${name} without new`] = ending(() => window[name]());
    for (const kind of ["none", "symbol", "hostile"])
      found[`new ${name} with ${kind}`] = ending(() => new window[name](...lists[kind]));
  }
  found["send twice"] = ending(() => {
    const xhr = opened();
    xhr.send("once");
    xhr.send("twice");
  });
  for (const key of Object.keys(found)) found[key] = await found[key];
  return found;
}

function subclasses(socketUrl) {
  const given = { Request: ["/"], WebSocket: [socketUrl], BroadcastChannel: ["news"], Worker: ["data:text/javascript,"] };
  Object.assign(given, { XMLHttpRequest: [], MessageChannel: [], EventSource: ["/hit/events"] });
  return Object.entries(given).map(([name, values]) => {
    class Derived extends window[name] {}
    const [own, derived] = [new window[name](...values), new Derived(...values)];
    for (const each of [own, derived]) (each.close ?? each.terminate)?.call(each);
    const kinds = [own instanceof window[name], derived instanceof Derived, derived instanceof window[name]];
    return [name, ...kinds, own.constructor === window[name], derived.constructor === Derived, Derived.OPEN ?? null];
  });
}
