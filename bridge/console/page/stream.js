// Following one of the server's streams: over a WebSocket (see sockets.py), or behind a proxy that passes none, as a
// response. All of a browser's windows share six HTTP/1.1 connections, and a response holds one of them for good.

import { failure, request, session, urlOf } from "./api.js";

// The server sends something at least every 5 s.
const SILENCE = 15_000;
const OPENING = 5000;

let socketsWork = false;

/**
 * Resolves when the socket has closed.
 * @param {URL} url @param {AbortSignal} signal @param {(text: string) => void} onText
 */
function overSocket(url, signal, onText) {
  const { token } = session;
  const socket = new WebSocket(url.href.replace(/^http/, "ws"));
  let status = 0;
  return new Promise((resolve, reject) => {
    // Closing waits for the other end, which may be gone.
    const close = () => resolve(socket.close());
    const timer = socketsWork ? 0 : setTimeout(close, OPENING);
    signal.addEventListener("abort", close);
    socket.onclose = resolve;
    socket.onopen = () => {
      clearTimeout(timer);
      socketsWork = true;
      socket.send(token);
    };
    socket.onmessage = ({ data }) => {
      socket.send("");
      if (!status) ({ status } = JSON.parse(data));
      else if (status === 200) onText(data);
      else reject(failure(status, data, token));
    };
  });
}

/** @param {URL} url @param {AbortSignal} signal @param {(text: string) => void} onText */
async function asResponse(url, signal, onText) {
  const { body } = await request(url, { signal });
  const reader = /** @type {ReadableStream} */ (body).pipeThrough(new TextDecoderStream()).getReader();
  for (let chunk; !(chunk = await reader.read()).done; ) onText(chunk.value);
}

/**
 * Opens the stream again whenever it breaks, until it is stopped. After `doubt`, nothing more of the old one is heard.
 * @param {string} route
 * @param {Record<string, string>} query
 * @param {(message: any) => void} onMessage
 * @param {(error: unknown) => void} onBreak
 */
export function follow(route, query, onMessage, onBreak) {
  let line = new AbortController();
  let [stopped, failures, timer] = [false, 0, 0];

  function heard() {
    clearTimeout(timer);
    timer = setTimeout(() => line.abort(), SILENCE);
  }

  /** @param {AbortSignal} signal */
  async function read(signal) {
    let rest = "";
    const onText = (/** @type {string} */ text) => {
      if (signal.aborted) return;
      heard();
      const lines = text.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      for (const each of lines) if (each.startsWith("data: ") && !signal.aborted) onMessage(JSON.parse(each.slice(6)));
      failures = 0;
    };
    heard();
    await overSocket(urlOf(route, query), signal, onText);
    if (!socketsWork) await asResponse(urlOf(route, query), signal, onText);
  }

  async function connect() {
    line = new AbortController();
    const error = await read(line.signal).catch((/** @type {unknown} */ reason) => reason);
    line.abort();
    clearTimeout(timer);
    if (stopped) return;
    timer = setTimeout(connect, Math.min(5000, 250 * 2 ** failures++));
    onBreak(error);
  }

  connect();
  return {
    doubt: () => line.abort(),
    stop() {
      stopped = true;
      clearTimeout(timer);
      line.abort();
    },
  };
}
