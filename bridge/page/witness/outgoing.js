// What a request that is about to go out says, and what it has to do with a call.

/** What `Request` objects were made with, which they give back only asynchronously. @type {WeakMap<Request, unknown>} */
const bodies = new WeakMap();
onConstruct("Request", (made, [from, init]) => bodies.set(made, init?.body ?? bodies.get(from)));
wrap(Request.prototype, "clone", (original, self, values) => {
  const copy = Reflect.apply(original, self, values);
  bodies.set(copy, bodies.get(self));
  return copy;
});

/** The same for a `Blob` of text. @type {WeakMap<object, string>} */
const blobTexts = new WeakMap();
onConstruct("Blob", (made, [parts]) => {
  if (Array.isArray(parts) && made.size < 1e6 && parts.every((part) => typeof part === "string")) blobTexts.set(made, parts.join(""));
});

/** @param {unknown} method @param {unknown} address @param {unknown} [body] @returns {Outgoing | undefined} */
function outgoing(method, address, body) {
  const url = URL.canParse(`${address}`, document.baseURI) ? new URL(`${address}`, document.baseURI) : undefined;
  if (!url || !/^(http|ws)s?:$/.test(url.protocol)) return undefined;
  const verb = `${method ?? "GET"}`.toUpperCase();
  return { method: verb, url, body, writes: !["GET", "HEAD", "OPTIONS"].includes(verb), endpoint: `${verb} ${url.origin}${url.pathname}` };
}

/** The names and values in a request, as far as they can be read at once. @param {Outgoing} request */
function fieldsOf(request) {
  if (request.fields) return request.fields;
  /** @type {Field[]} */
  const fields = [...request.url.searchParams];
  const readJson = (/** @type {string} */ text) => {
    try {
      JSON.parse(text, (name, value) => (typeof value === "object" || fields.push([name, `${value}`]), value));
      return true;
    } catch {
      return false;
    }
  };
  let body = blobTexts.get(/** @type {object} */ (request.body)) ?? request.body;
  if (typeof body === "string" && body.length < 1e6 && !readJson(body)) body = new URLSearchParams(body);
  if (body instanceof FormData || body instanceof URLSearchParams) {
    for (const [name, value] of body) fields.push([name, typeof value === "string" ? value : value.name]);
  }
  if (body instanceof window.File) fields.push(["", body.name]);
  // A value may be JSON in its turn, and what that adds is looked at too.
  for (const [, value] of fields) if (/^[[{]/.test(value) && value.length < 1e6) readJson(value);
  return (request.fields = fields);
}

/** The same for two requests that say the same, timestamps aside. 0 if it says nothing. @param {Outgoing} request */
function contentOf(request) {
  const said = fieldsOf(request).filter(([, value]) => !/^(1\d{9}|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.)/.test(value)).join();
  const { body } = request;
  if (body && typeof body !== "string" && !(body instanceof URLSearchParams || body instanceof FormData)) return ++lastRequest;
  let hash = 0;
  for (let n = 0; n < said.length; n++) hash = (Math.imul(hash, 31) + said.charCodeAt(n)) | 0;
  return hash;
}

/** @param {Outgoing} request @param {Field[]} some */
const hasAnyOf = (request, some) => fieldsOf(request).some(([name, value]) => some.some((each) => each[0] === name && each[1] === value));

/** A short value could be anything, so it counts only under its own name. @param {Run} run @param {Outgoing} request */
const carries = (run, request) =>
  hasAnyOf(request, run.given) || fieldsOf(request).some(([, value]) => value.length > 2 && run.given.some((each) => each[1] === value));

const siteOf = (/** @type {string} */ host) => host.split(".").slice(-2).join(".");
const isOwnSite = (/** @type {Outgoing} */ { url }) => siteOf(url.hostname) === siteOf(location.hostname);

/** Nothing but its path tells a long poll or a site's own analytics from a write. @param {Outgoing} request */
const isLongPoll = ({ url }) => /\/((long[-_]?)?poll(ing)?|comet|cometd|listen)\/?$/i.test(url.pathname);
/** The path has to end at the collector: `/analytics/reports` is a product's own data. */
const COLLECTOR = /\/(analytics|telemetry|beacon|rum)(\/(v?\d|[a-z]|api|(event|track|collect|log|batch|hit|ping|beacon|ingest|capture|identify|metric|trace|vital|click|(page[-_]?)?view|page)s?))*\/?$/i;
const isAnalytics = (/** @type {Outgoing} */ { url, writes }) => writes && COLLECTOR.test(url.pathname);

/** Whether the page tells its own site something that it has not told it before. @param {Outgoing} request */
const isNews = (request) =>
  isOwnSite(request) && !isAnalytics(request) && !isLongPoll(request) && contentOf(request) !== 0 && !routine.has(sayingOf(request));

/** Looser than `carries`: under any name, or inside a longer text. @param {Outgoing} request @param {Field[]} some */
function mentions(request, some) {
  // A heartbeat is full of flags and small counts.
  const telling = some.map(([, value]) => value).filter((value) => value && !(routine.has(request.endpoint) && /^(\d|true|false)$/.test(value)));
  return hasAnyOf(request, some) || fieldsOf(request).some(([, said]) => telling.some((value) => said === value || (value.length > 7 && said.includes(value))));
}

/** Whether the request is what the call is about. @param {Cause} origin @param {Outgoing} request */
function isCentral({ role, run }, request) {
  if (!run || (run.onlyReads && run.answered)) return false;
  // A queue or a batch that the filling began may be what sends the form.
  if (role === "fill") return !!run.acted && request.writes && carries(run, request);
  const sure = role === "act" || run.reaches || !!run.form;
  return (sure && isOwnSite(request) && !isAnalytics(request)) || carries(run, request);
}
