// Bundles each file of entries/ into ../bundles/. With --check it writes nothing, and fails if a bundle is stale.
//
// An entry called observer-NAME is a part of the observer, which a document gets only when it needs it. A part has to
// share the observer's state, so it asks the observer for the modules that both use, and holds only the others.
// A part can build on another one in the same way.

import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const SOURCE = fileURLToPath(new URL(".", import.meta.url));
const BUNDLES = join(SOURCE, "../bundles");
const IN_THE_PAGES_WORLD = ["tracker", "shim"];
/** For each part that builds on another, that other. bridge/page/scripts.py adds the two in this order. */
const BUILDS_ON = { "observer-teaching": "observer-controls" };

async function bundle(options) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: SOURCE,
    bundle: true,
    write: false,
    metafile: true,
    target: "chrome150",
    // Otherwise esbuild adds "use strict", and wrapping a function that a page has frozen would throw.
    tsconfigRaw: {},
    banner: { js: "// Generated from bridge/page/src by `npm run build`. Do not edit." },
    ...options,
  });
  const [{ exports, imports }] = Object.values(metafile.outputs);
  return { text: outputFiles[0].text, modules: Object.keys(metafile.inputs), exports, imports };
}

const entry = (name) => ({ entryPoints: [`entries/${name}.js`] });
const script = { format: "iife", globalName: "bundle" };

/** Leaves those modules out, to be got by `require`. */
const without = (modules) => ({
  name: "without",
  setup(builder) {
    builder.onResolve({ filter: /^\./ }, ({ path, resolveDir }) => {
      const module = modules.find((each) => join(SOURCE, each) === join(resolveDir, path));
      return module ? { path: module, external: true } : undefined;
    });
  },
});

function checkWorld(name, modules) {
  const otherWorld = IN_THE_PAGES_WORLD.includes(name) ? "isolated" : "page";
  const stray = modules.find((module) => posix.dirname(module).endsWith(`/${otherWorld}`));
  if (stray) throw new Error(`entries/${name}.js leads to ${stray}, which is for the other world.`);
}

/** The entry, which also exports those of its modules that a part will ask for. */
function sharing(name, modules) {
  const contents = [
    `export * from "./entries/${name}.js";`,
    ...modules.map((path, n) => `import * as module${n} from "./${path}";`),
    `export const modules = {\n${modules.map((path, n) => `"${path}": module${n}`).join(",\n")}\n};`,
  ].join("\n");
  return { stdin: { contents, resolveDir: SOURCE } };
}

/** The text of each file that belongs in bundles/. */
async function generate() {
  const files = new Map();
  const names = readdirSync(join(SOURCE, "entries"))
    .map((file) => basename(file, ".js"))
    .sort();
  const parts = names.filter((name) => name.startsWith("observer-"));

  for (const name of names.filter((each) => !parts.includes(each) && each !== "observer")) {
    const { text, modules } = await bundle({ ...entry(name), ...script });
    checkWorld(name, modules);
    files.set(`${name}.js`, text);
  }

  const observer = await bundle({ ...entry("observer"), format: "esm" });
  checkWorld("observer", observer.modules);
  const [required, holders, partOf] = [new Set(), new Map(), {}];
  const heldBy = (name) => [...holders.keys()].filter((module) => holders.get(module) === name);
  const options = (name) => ({ plugins: [without([...observer.modules, ...heldBy(BUILDS_ON[name])])] });
  for (const name of parts) {
    const { modules, exports, imports } = await bundle({ ...entry(name), ...options(name), format: "esm" });
    checkWorld(name, modules);
    for (const module of modules) {
      if (holders.has(module)) {
        throw new Error(`${name} and ${holders.get(module)} would each have a ${module}. Import it in the observer.`);
      }
      holders.set(module, name);
    }
    for (const { path } of imports) required.add(path);
    for (const method of exports) partOf[method] = name;
  }

  const sharedBy = (modules) => modules.filter((module) => required.has(module)).sort();
  for (const name of parts) {
    const shared = sharedBy(heldBy(name));
    const source = shared.length ? sharing(name, shared) : entry(name);
    files.set(`${name}.js`, (await bundle({ ...source, ...options(name), format: "cjs" })).text);
  }
  files.set("observer.js", (await bundle({ ...sharing("observer", sharedBy(observer.modules)), ...script })).text);
  files.set("parts.json", `${JSON.stringify(partOf, null, 2)}\n`);
  return files;
}

const files = await generate();
if (process.argv.includes("--check")) {
  const present = new Map(readdirSync(BUNDLES).map((name) => [name, readFileSync(join(BUNDLES, name), "utf8")]));
  const stale = [...new Set([...files.keys(), ...present.keys()])].filter(
    (name) => files.get(name) !== present.get(name),
  );
  if (stale.length) {
    console.error(`Stale in bridge/page/bundles: ${stale.join(", ")}. Run \`npm run build\`.`);
    process.exitCode = 1;
  }
} else {
  rmSync(BUNDLES, { recursive: true, force: true });
  mkdirSync(BUNDLES);
  for (const [name, text] of files) writeFileSync(join(BUNDLES, name), text);
}
