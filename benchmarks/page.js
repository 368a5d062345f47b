// The query string says what a page offers: `kit` and `stores` for the tools below, `fillers=N`, and `frames=N`.
const query = new URLSearchParams(location.search);

function offer(name, execute, options = {}) {
  const inputSchema = { type: "object", properties: {} };
  return document.modelContext.registerTool({ name, description: `The ${name} tool`, inputSchema, execute }, options);
}

const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
const ask = async (path) => (await fetch(path)).text();

let plantedAt = 0;
let swaps = 0;
const ledger = [];
let screen = new AbortController();

const kit = {
  echo: ({ text }) => `<${text}>`,
  slow: ({ text }) => pause(20).then(() => `<${text}>`),
  large: ({ size }) => "large text".repeat(size / 10),

  change_page({ text }) {
    document.body.textContent = text;
    return `<${text}>`;
  },
  change_route({ text }) {
    history.pushState(null, "", `/page/${text}`);
    return `<${text}>`;
  },
  // As a single-page app does it: another route, whose tool takes the place of the last one's.
  change_tools({ text }) {
    screen.abort();
    screen = new AbortController();
    offer(`on_${text}`, () => text, { signal: screen.signal });
    return kit.change_route({ text });
  },

  plant({ name, delay }) {
    setTimeout(() => {
      plantedAt = Date.now();
      offer(name, () => name);
    }, delay);
    return "planted";
  },
  planted_at: () => `at ${plantedAt}`,

  enter({ serial }) {
    ledger.push(serial);
    return `${query.get("visit")}/${serial}`;
  },
  close_ledger: () => JSON.stringify(ledger.splice(0)),
  hang: ({ serial }) => ask(`/record?hang=${serial}`).then(() => new Promise(() => {})),

  sign_in: ({ name }) => ask(`/sign-in?name=${name}`),
  whoami: async ({ text }) => `${await ask("/whoami")} <${text}>`,

  // Timers tick every 4 ms at best, so each tick makes up for the milliseconds since the last.
  // It makes up for only so many, or a page that fell behind would never yield again.
  churn({ seconds }) {
    const began = performance.now();
    let current = new AbortController();
    const timer = setInterval(() => {
      const due = Math.min(performance.now() - began, swaps + 10);
      for (; swaps < due; swaps++) {
        current.abort();
        current = new AbortController();
        Promise.resolve(offer(`passing_${swaps}`, () => "", { signal: current.signal })).catch(() => {});
      }
      if (performance.now() - began > seconds * 1000) clearInterval(timer);
    }, 1);
    return "churning";
  },
  swaps: () => String(swaps),
};

const done = (request) => new Promise((ok) => (request.onsuccess = request.oncomplete = () => ok(request.result)));

async function inDatabase(name, act) {
  const opening = indexedDB.open(name);
  opening.onupgradeneeded = () => opening.result.createObjectStore("rows");
  const database = await done(opening);
  const transaction = database.transaction("rows", "readwrite");
  const request = act(transaction.objectStore("rows"));
  await done(transaction);
  database.close();
  return request?.result;
}

const stores = {
  async sign_in_everywhere({ name }) {
    localStorage.user = name;
    await inDatabase("auth", (rows) => rows.put(name, "user"));
    return kit.sign_in({ name });
  },
  async account() {
    return [await ask("/whoami"), localStorage.user, await inDatabase("auth", (rows) => rows.get("user"))].join();
  },
  async fill({ from, to }) {
    await inDatabase("mail", (rows) => {
      for (let id = from; id < to; id++) rows.put({ id, subject: `Message ${id}`, body: "x".repeat(100) }, id);
    });
    return "filled";
  },
  count: async () => String(await inDatabase("mail", (rows) => rows.count())),
};

if (query.has("stores")) for (const [name, execute] of Object.entries(stores)) offer(name, execute);
if (query.has("kit")) for (const [name, execute] of Object.entries(kit)) offer(name, execute);

for (let n = 0; n < Number(query.get("fillers")); n++) {
  const name = `${query.get("prefix") ?? "filler"}_${n}`;
  offer(name, () => name);
}

// Another site's frames are the costly kind: each needs a CDP session of its own.
for (let n = 0; n < Number(query.get("frames")); n++) {
  const frame = document.createElement("iframe");
  frame.allow = "tools";
  frame.src = `http://127.0.0.1:${location.port}/page?fillers=1&prefix=frame${n}`;
  document.body.append(frame);
}
