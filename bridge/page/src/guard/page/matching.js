// Guesses from a request's values and path what it has to do with a call.

import { contentOf, fieldsOf, routine, signatureOf } from "../../tracking/page/outgoing.js";

/** @param {Outgoing} request @param {Field[]} some */
export const hasAnyOf = (request, some) =>
  fieldsOf(request).some(([name, value]) => some.some((each) => each[0] === name && each[1] === value));

/** A short value could be anything, so it counts only under its own name. @param {Run} run @param {Outgoing} request */
export const carries = (run, request) =>
  hasAnyOf(request, run.given) ||
  fieldsOf(request).some(([, value]) => value.length > 2 && run.given.some((each) => each[1] === value));

const siteOf = (/** @type {string} */ host) => host.split(".").slice(-2).join(".");
const isOwnSite = (/** @type {Outgoing} */ { url }) => siteOf(url.hostname) === siteOf(location.hostname);

/** Nothing but its path tells a long poll or a site's own analytics from a write. @param {Outgoing} request */
export const isLongPoll = ({ url }) => /\/((long[-_]?)?poll(ing)?|comet|cometd|listen)\/?$/i.test(url.pathname);
/** The path has to end at the collector: `/analytics/reports` is a product's own data. */
const COLLECTOR =
  /\/(analytics|telemetry|beacon|rum)(\/(v?\d|[a-z]|api|(event|track|collect|log|batch|hit|ping|beacon|ingest|capture|identify|metric|trace|vital|click|(page[-_]?)?view|page)s?))*\/?$/i;
export const isAnalytics = (/** @type {Outgoing} */ { url, writes }) => writes && COLLECTOR.test(url.pathname);

/** Whether the page tells its own site something that it has not told it before. @param {Outgoing} request */
export const isNewToSite = (request) =>
  isOwnSite(request) &&
  !isAnalytics(request) &&
  !isLongPoll(request) &&
  contentOf(request) !== 0 &&
  !routine.has(signatureOf(request));

/** Looser than `carries`: under any name, or inside a longer text. @param {Outgoing} request @param {Field[]} some */
export function mentions(request, some) {
  // A heartbeat is full of flags and small counts.
  const telling = some
    .map(([, value]) => value)
    .filter((value) => value && !(routine.has(request.endpoint) && /^(\d|true|false)$/.test(value)));
  return (
    hasAnyOf(request, some) ||
    fieldsOf(request).some(([, said]) =>
      telling.some((value) => said === value || (value.length > 7 && said.includes(value))),
    )
  );
}

/** Whether the request is what the call is about. @param {Cause} origin @param {Outgoing} request */
export function isCentral({ role, run }, request) {
  if (!run || (run.onlyReads && run.answered)) return false;
  // A queue or a batch that the filling began may be what sends the form.
  if (role === "fill") return !!run.acted && request.writes && carries(run, request);
  const sure = role === "act" || run.reaches || !!run.form;
  return (sure && isOwnSite(request) && !isAnalytics(request)) || carries(run, request);
}
