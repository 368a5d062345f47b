// Runs first in Playwright's driver, which only relays small messages. Node's optimising compilers cost it 14 MB and
// compete with the browser for a core, and NODE_OPTIONS does not accept their flags.
require("node:v8").setFlagsFromString("--no-maglev --no-turbofan");
