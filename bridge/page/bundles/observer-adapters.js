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

// entries/observer-adapters.js
var observer_adapters_exports = {};
__export(observer_adapters_exports, {
  adapterFaults: () => adapterFaults,
  lacksAdapters: () => lacksAdapters,
  nextAdapterFaults: () => nextAdapterFaults
});
module.exports = __toCommonJS(observer_adapters_exports);

// adapters/isolated/faults.js
var import_channel = require("shared/channel.js");
var lacksAdapters = () => (0, import_channel.emit)("adapters?");
var faultsTold = [];
var faultsAreNew = true;
var wakeForFault = () => {
};
function adapterFaults() {
  (0, import_channel.emit)("adapter-faults?");
  return (Array.isArray(faultsTold) ? faultsTold.slice(0, 50) : []).filter(Array.isArray).map(([slot, line, message]) => [String(slot), Number(line) >>> 0, String(message).slice(0, 300).toWellFormed()]);
}
async function nextAdapterFaults() {
  if (!faultsAreNew) await new Promise((wake) => wakeForFault = () => wake(void 0));
  faultsAreNew = false;
  return adapterFaults();
}
function followAdapterFaults() {
  (0, import_channel.on)("adapter-faults", (faults) => faultsTold = faults);
  (0, import_channel.on)("adapter-fault", () => {
    faultsAreNew = true;
    wakeForFault();
  });
}

// entries/observer-adapters.js
followAdapterFaults();
