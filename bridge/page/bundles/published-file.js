// Generated from bridge/page/src by `npm run build`. Do not edit.
var bundle = (() => {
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

  // entries/published-file.js
  var published_file_exports = {};
  __export(published_file_exports, {
    publishedFile: () => publishedFile
  });

  // reading/isolated/published-file.js
  async function publishedFile(url, most) {
    try {
      const response = await fetch(url, {
        mode: "same-origin",
        redirect: "manual",
        cache: "no-cache",
        headers: { Accept: "application/json" },
        signal: AbortSignal.timeout(TIMING.published)
      });
      const reader = response.body?.getReader();
      const parts = [];
      for (let size = 0; reader && response.ok && size <= most; ) {
        const { value } = await reader.read();
        if (!value) break;
        parts.push(value);
        size += value.length;
      }
      await reader?.cancel();
      return await new Blob(parts).text();
    } catch {
      return "";
    }
  }
  return __toCommonJS(published_file_exports);
})();
