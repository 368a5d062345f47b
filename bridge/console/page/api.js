// Talking to the server, with the operator's token. URLs are relative, so that a proxy may put us under a path.

const PATIENCE = 10_000;

export const session = {
  token: "",
  principal: "",
  onRefused() {},
  onUnanswered() {},
  /** @param {string} _principal */
  switchTo(_principal) {},
};

/** The bridge said no, and did nothing. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** The bridge may or may not have got the request. */
export class Unanswered extends Error {
  constructor(timedOut = false) {
    super("The bridge does not answer. It may be restarting, or the network may be down.");
    this.timedOut = timedOut;
  }
}

/** @param {string} route @param {Record<string, string>} query */
export const urlOf = (route, query) =>
  new URL(`api/${route}?${new URLSearchParams({ principal: session.principal, ...query })}`, location.href);

/** @param {number} status @param {string} body @param {string} token The one that was sent. */
export function failure(status, body, token) {
  if (status >= 500) return new Unanswered(); // A proxy's, which may have passed the request on.
  if (status === 401 && token === session.token) session.onRefused();
  try {
    return new Refusal(status, JSON.parse(body).error ?? `The server answered ${status}.`);
  } catch {
    return new Refusal(status, `The server answered ${status}.`);
  }
}

/** @param {URL} url @param {RequestInit} options */
export async function request(url, options) {
  const { token } = session;
  const response = await fetch(url, { ...options, headers: { Authorization: `Bearer ${token}` } });
  if (response.ok) return response;
  throw failure(response.status, await response.text(), token);
}

/** Gives up after `patience`, so that nothing waits in the browser and goes out later.
 * @param {URL} url @param {RequestInit} options @param {number} patience */
async function exchange(url, options, patience) {
  const signal = AbortSignal.timeout(patience);
  try {
    return await (await request(url, { ...options, signal })).json();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    // What has a patience of its own waits for a page, whose slowness says nothing about the line.
    if (!signal.aborted || patience === PATIENCE) session.onUnanswered();
    throw new Unanswered(signal.aborted);
  }
}

/** @param {string} route @param {Record<string, string>} query */
export const get = (route, query) => exchange(urlOf(route, query), {}, 3 * PATIENCE);

/** @param {string} route @param {object | string} body A string is JSON already. @param {Record<string, string>} query */
export const post = (route, body = {}, query = {}, patience = PATIENCE) =>
  exchange(
    urlOf(route, query),
    { method: "POST", body: typeof body === "string" ? body : JSON.stringify(body) },
    patience,
  );
