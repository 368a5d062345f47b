// Generated from bridge/page/src by `npm run build`. Do not edit.
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __export = (target, all) => {
  for (var name in all)
    __defProp(target, name, { get: all[name], enumerable: true });
};
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);

// entries/observer-uploads.js
var observer_uploads_exports = {};
__export(observer_uploads_exports, {
  stageFile: () => stageFile
});
module.exports = __toCommonJS(observer_uploads_exports);

// files/isolated/uploads.js
var import_state = require("calls/isolated/state.js");
var import_call_files = require("files/isolated/call-files.js");
var import_fields = require("files/isolated/fields.js");
var staged = /* @__PURE__ */ new Map();
function stageFile(call, key, part) {
  const held = staged.get(call) ?? { files: /* @__PURE__ */ new Map(), timer: void 0 };
  const text = atob(part);
  const bytes = new Uint8Array(text.length);
  for (let n = 0; n < text.length; n++) bytes[n] = text.charCodeAt(n);
  held.files.set(key, [...held.files.get(key) ?? [], new Blob([bytes])]);
  clearTimeout(held.timer);
  staged.set(call, { ...held, timer: setTimeout(() => staged.delete(call), TIMING.held) });
  return true;
}
function takeStaged(call, order) {
  const held = staged.get(call.id);
  staged.delete(call.id);
  clearTimeout(held?.timer);
  call.files = order.files.map(({ key, field, name, type, at }) => {
    const parts = held?.files.get(key);
    if (!parts) (0, import_state.refuse)(call, "replaced");
    const file = new File(parts ?? [], name, { type, lastModified: at * 1e3 });
    import_fields.broughtFiles.add(file);
    return { field, file };
  });
}
async function fillFileFields(call, form) {
  for (const name of new Set(call.files.map(({ field }) => field))) {
    if (name === null) continue;
    const input = (0, import_fields.fileFields)(form).get(name);
    if (!input) return (0, import_state.refuse)(call, "rejected", `Its field ${name} has gone.`);
    (0, import_fields.setFiles)(
      input,
      call.files.filter(({ field }) => field === name).map(({ file }) => file)
    );
  }
  await (0, import_state.until)(call, () => call.state.quiet || call.refusal);
}
function acceptUploads() {
  (0, import_call_files.provideUploads)({ take: takeStaged, fill: fillFileFields });
}

// entries/observer-uploads.js
acceptUploads();
