// What the fragment asks for: #principal=NAME&approval=ID&token=TOKEN, each part optional.

/** Takes the token out of the address. It comes last and is taken whole, since it may hold a plus or an ampersand. */
export function takeToken() {
  const [, rest = "", token] = location.hash.match(/^#(|.*?&)token=(.+)/) ?? [];
  if (token) setFragment(rest.slice(0, -1));
  return token?.replace(/%([0-7][0-9a-f])/gi, decodeURIComponent);
}

/** It stays in the address until it has been followed, and so outlasts the sign-in and a reload. */
export function linked() {
  const parts = new URLSearchParams(location.hash.slice(1));
  return { principal: parts.get("principal") ?? "", approval: parts.get("approval") ?? "" };
}

/** @param {string} fragment */
export const setFragment = (fragment) =>
  history.replaceState(null, "", location.pathname + location.search + (fragment && `#${fragment}`));
