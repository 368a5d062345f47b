// A part of the observer, for documents that have adapters.

import { followAdapterFaults } from "../adapters/isolated/faults.js";

export { adapterFaults, lacksAdapters, nextAdapterFaults } from "../adapters/isolated/faults.js";

followAdapterFaults();
