// Loads as a single-page application does: 20 scripts and 20 images, then 10 requests for data, at most two deep.
// Each tool gives a time in ms, by the page's own clock.

const data = (name) => fetch(`/data?${name}`).then((reply) => reply.text());
const asset = (tag, n) =>
  new Promise((done) => {
    const element = Object.assign(document.createElement(tag), { onload: done, onerror: done });
    element.src = `/asset?${tag}${n}`;
    document.body.append(element);
  });
const times = (count, job) => Promise.all(Array.from({ length: count }, (_, n) => job(n)));

const loaded = times(20, (n) => Promise.all([asset("script", n), asset("img", n)]))
  .then(() => times(5, (n) => data(n).then(() => data(`${n}.1`))))
  .then(() => performance.now());

async function fetchInARow() {
  const began = performance.now();
  for (let n = 0; n < 100; n++) await data(n);
  return performance.now() - began;
}

// A message on a channel that the page already has is the page's own doing, and no part of the call that sent it.
const [starter, runner] = [new BroadcastChannel("fetch"), new BroadcastChannel("fetch")];
let fetched;
runner.onmessage = () => fetchInARow().then(fetched);
const tools = {
  load: () => loaded,
  fetch: () =>
    new Promise((done) => {
      fetched = done;
      starter.postMessage("");
    }),
};
for (const [name, job] of Object.entries(tools))
  document.modelContext.registerTool({ name, description: name, execute: async () => `${await job()}` });
document.body.append(Object.assign(document.createElement("button"), { textContent: "Touch" }));
