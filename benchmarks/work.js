// A page's own work. It takes jobs from the site, so that a browser which nothing drives can do them too, and offers
// the same jobs as a tool. Each time is in ms, by the page's own clock.

const who = new URLSearchParams(location.search).get("who");
const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
const records = Array.from({ length: 5000 }, (_, id) => ({ id, name: `Customer ${id}`, notes: "x".repeat(60) }));

const jobs = {
  async posts() {
    for (let n = 0; n < 5; n++)
      await (await fetch("/data", { method: "POST", body: JSON.stringify({ n, records }) })).text();
  },
  messages: () =>
    new Promise((done) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => (data < 3000 ? port2.postMessage(data + 1) : done(port1.close()));
      port2.postMessage(0);
    }),
  timers: () =>
    new Promise((done) => {
      let left = 5000;
      for (let n = 0; n < 5000; n++) setTimeout(() => --left || done());
    }),
  async promises() {
    for (let n = 0; n < 300_000; n++) await Promise.resolve(n).then((value) => value + 1);
  },
  async churn() {
    const list = document.body.appendChild(document.createElement("ul"));
    for (let turn = 0; turn < 20; turn++) {
      const rows = records.slice(0, 200).map(({ id, name }) => {
        const row = Object.assign(document.createElement("li"), { className: `turn-${turn}`, textContent: name });
        row.addEventListener("click", () => id);
        return row;
      });
      list.replaceChildren(...rows);
      list.getBoundingClientRect();
      await scheduler.yield();
    }
    list.remove();
  },
};

async function timed(job) {
  const began = performance.now();
  await jobs[job]();
  return performance.now() - began;
}

/** When the page was last busy, so that work which a script of ours does after the load counts too. */
async function loadTime() {
  await new Promise((loaded) => addEventListener("load", loaded));
  let busyUntil = performance.now();
  while (performance.now() - busyUntil < 1000) {
    const before = performance.now();
    await pause(10);
    if (performance.now() - before > 100) busyUntil = performance.now();
  }
  return busyUntil;
}

async function takeJobs() {
  if (document.forms.length) {
    await fetch(`/work/done?who=${who}&ms=${await loadTime()}`);
    return location.replace(`/work?who=${who}`);
  }
  for (;;) {
    const job = await (await fetch(`/work/next?who=${who}`)).text();
    if (job === "form") return location.replace(`/work/form?who=${who}`);
    await fetch(`/work/done?who=${who}&ms=${await timed(job)}`);
  }
}

document.modelContext?.registerTool({
  name: "work",
  description: "Does a job",
  execute: async ({ job }) => `${await timed(job)}`,
});
takeJobs();
