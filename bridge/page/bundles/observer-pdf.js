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

// entries/observer-pdf.js
var observer_pdf_exports = {};
__export(observer_pdf_exports, {
  pdfBytes: () => pdfBytes
});
module.exports = __toCommonJS(observer_pdf_exports);

// reading/isolated/pdf.js
async function pdfBytes(most) {
  const response = await fetch(location.href, { mode: "same-origin", redirect: "error", cache: "force-cache" });
  const parts = [];
  let size = 0;
  for (const reader = response.body?.getReader(); reader && size <= most; ) {
    const { value } = await reader.read();
    if (!value) break;
    parts.push(value);
    size += value.length;
  }
  const file = new Blob(parts);
  if (size > most || !(await file.slice(0, 1024).text()).includes("%PDF-")) return "";
  return (
    /** @type {any} */
    new Uint8Array(await file.arrayBuffer()).toBase64()
  );
}
