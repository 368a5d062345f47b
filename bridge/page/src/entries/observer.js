// The bridge's isolated world, once per document. `Document.ask` calls what this exports.

import { watchCalls } from "../calls/isolated/facts.js";
import { watchChoosers } from "../files/isolated/choosers.js";
import { trackTyping } from "../forms/isolated/defaults.js";
import { watchFormCalls } from "../forms/isolated/submissions.js";
import { reportInput } from "../gate/isolated/reports.js";
import { followStandIn } from "../webmcp/isolated/context.js";
import { followRegistrations } from "../webmcp/isolated/registrations.js";
import { followSupplied } from "../webmcp/isolated/supplied.js";
import { watchTools } from "../webmcp/isolated/tools.js";

export { readChanges } from "../calls/isolated/changes.js";
export { followCall, scriptsLoaded } from "../calls/isolated/conclude.js";
export { pin, prefilled, runCall } from "../calls/isolated/run.js";
export { abortCall, waitsOnPerson } from "../calls/isolated/state.js";
export { settleForm, submitForm, withdrawForm } from "../forms/isolated/calls.js";
export { leaveGate, prepareGate, releaseMessage } from "../gate/isolated/reports.js";
export { pageLinks, whenAtRest } from "../reading/isolated/links.js";
export { readPage } from "../reading/isolated/page-view.js";
export { readFrame } from "../reading/isolated/rendered.js";
export { fitPicture, hideFrames, showFrames } from "../reading/isolated/screenshot.js";
export { secretValues } from "../reading/isolated/secrets.js";
export { whenFormsListed, whenLateFormsListed, whenLoaded, whenRouted } from "../webmcp/isolated/loading.js";
export { suppliedFeatures } from "../webmcp/isolated/supplied.js";
export { nextReport, settledVersion } from "../webmcp/isolated/tools.js";

followStandIn();
followRegistrations();
followSupplied();
watchTools();
watchCalls();
watchFormCalls();
watchChoosers();
trackTyping();
reportInput();
