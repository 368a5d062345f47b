// The page's world, ahead of its scripts: follows what each call sets off.

import { trackActs } from "../controls/page/acts.js";
import { answerChoosers } from "../files/page/choosers.js";
import { followSubmissions } from "../forms/page/submissions.js";
import { holdSockets } from "../gate/page/sockets.js";

import { trackListeners } from "../snapshot/page/listeners.js";

import { rememberBodies } from "../tracking/page/outgoing.js";
import { trackRequests } from "../tracking/page/requests.js";
import { trackCalls } from "../tracking/page/runs.js";
import { trackScheduling } from "../tracking/page/scheduling.js";
import { printAsNative } from "../tracking/page/wrap.js";

printAsNative();
holdSockets();
trackScheduling();
rememberBodies();
trackRequests();
followSubmissions();
trackCalls();
answerChoosers();
trackActs();
trackListeners();
