// What an ordinary form is for: signing in, searching, or something else. And the buttons that it can be sent by.

const SIGNS_IN = /\b((log|sign) ?(in|on)|sso|2fa|mfa|otp)\b/;
const SEARCHES = /\b(search\w*|find|filter|look ?up)\b/;
const ACTS = new RegExp(
  "\\b((log|sign) ?(out|off)|delete|remove|destroy|purge|clear|reset|(un)?subscribe|cancel|save|add|create|update|edit" +
    "|replace|send|buy|pay|checkout|approve|reject|confirm|vote|transfer|run|execute|restart|enable|disable)\\b",
);
/** Fewer words than a button's, since a filter may well offer "Buy", "Transfer" or "Last update". */
const ORDERS = new RegExp(
  "\\b((log|sign) ?(out|off)|delete|remove|destroy|purge|erase|wipe|(un)?subscribe|cancel|save|replace|send|approve|reject|execute)\\b" +
    "(?! (date|time|at|by|reason|status)\\b)",
);
const COMMAND = /^_?(act|action|do|cmd|command|op|operation|method|task)$/i;
const QUERY = /^(q|query|search|keywords?)$/;
const ECHOES = /\b(sort|order|ordering|orderby|sortby|next|return|redirect|referr?er)\b/;
const SENDS = /\b(save|submit|send|add|create|update|apply|post|upload|confirm|ok|go|search|find|filter)\b/;
const DISMISSES = /^(cancel|close|clear|reset|back|dismiss)$/;
const TYPED = ["text", "search", "url", "tel", "email", "password", "number", "date", "month", "week", "time", "datetime-local"];

/** "userForm" and "/user-form/" both give "user form". @param {unknown[]} texts */
const wordsOf = (...texts) =>
  texts.join(" ").normalize("NFKD").replace(/\p{M}/gu, "").replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().replace(/[^a-z\d]+/g, " ").trim();
const oneLine = (/** @type {string | null | undefined} */ text, most = 100) =>
  (text ?? "").replace(/\s+/g, " ").trim().slice(0, most).toWellFormed();
const within = (/** @type {Element} */ element, /** @type {string} */ selector) => [...Element.prototype.querySelectorAll.call(element, selector)];
const around = (/** @type {Element} */ element, /** @type {string} */ selector) => Element.prototype.closest.call(element, selector);
const rootOf = (/** @type {Element} */ element) => /** @type {Document | ShadowRoot} */ (Node.prototype.getRootNode.call(element));
const isShown = (/** @type {Element} */ element) => Element.prototype.checkVisibility.call(element, { visibilityProperty: true });

/** @param {Element} element */
function ariaName(element) {
  const ids = attribute(element, "aria-labelledby")?.split(/\s+/) ?? [];
  return oneLine(ids.map((id) => rootOf(element).getElementById(id)?.textContent ?? "").join(" ")) || oneLine(attribute(element, "aria-label"));
}

/** @param {Element} button */
function buttonLabel(button) {
  const text = button.localName === "input" ? (attribute(button, "alt") ?? attribute(button, "value")) : button.textContent;
  return ariaName(button) || oneLine(text) || oneLine(attribute(button, "title") ?? attribute(button, "name")) || "Submit";
}

const ROW = "tr, li, [role=row], [role=listitem]";

/** The nodes that hold more than one of them. @param {Element[]} twins */
function sharedBy(twins) {
  const [seen, shared] = [new Set(), new Set()];
  for (const node of twins.flatMap(lineage)) (seen.has(node) ? shared : seen).add(node);
  return shared;
}

/** What it says besides its buttons' labels. @param {Element} element */
function ownText(element) {
  let text = oneLine(`${renderedText(element)}`, 1000);
  for (const button of [element, ...within(element, "button")].filter((each) => each instanceof HTMLButtonElement)) {
    const label = oneLine(button.innerText);
    const at = text.lastIndexOf(label);
    if (at >= 0) text = text.slice(0, at) + text.slice(at + label.length);
  }
  return oneLine(text, 1000);
}

/**
 * The row or the card that tells one "Delete" from the next.
 * @param {Element} element
 * @param {Set<Node>} [shared] what it has in common with its twins. Without it, only a row counts.
 */
function recordOf(element, shared) {
  const row = around(element, ROW);
  if (row && !shared?.has(row) && ownText(row)) return row;
  if (!shared) return undefined;
  const isOneOfAKind = (/** @type {Element} */ each) =>
    [each.previousElementSibling, each.nextElementSibling].some((other) => attribute(each, "class") && other && attribute(other, "class") === attribute(each, "class"));
  let card;
  for (const each of lineage(element).filter((node) => node instanceof Element)) {
    if (shared.has(each) || Element.prototype.matches.call(each, "body, main")) break;
    const text = ownText(each);
    if (text.length > 300 && (card || !shared.size)) break;
    if (text) card = each;
    if (text && isOneOfAKind(each)) break;
  }
  return card ?? (row && ownText(row) ? row : undefined);
}

/** The field that pressing it adds. @param {Element} button */
const sentBy = (button) => (attribute(button, "name") ? `${attribute(button, "name")}=${attribute(button, "value") ?? ""}` : "");

/** A number would come to mean the next row once this one is deleted. @param {string} label @param {Control[]} twins */
function labelsApart(label, twins) {
  if (twins.length === 1) return [label];
  const shared = sharedBy(twins);
  const rows = twins.map((button) => recordOf(button, shared)).map((record) => (record ? oneLine(ownText(record), 60) : ""));
  return twins.map((button, n) => {
    const isEnough = rows[n] && rows.indexOf(rows[n]) === rows.lastIndexOf(rows[n]);
    const said = [rows[n], ...(isEnough ? [] : [oneLine(sentBy(button)), oneLine(attribute(button, "formaction"))])].filter(Boolean);
    return said.length ? `${label} (${said.join(", ")})` : label;
  });
}

const typedFields = (/** @type {HTMLFormElement} */ form) => controlsOf(form).filter(({ type }) => TYPED.includes(type));
/** With no submit button, a browser lets Enter send a form only if it has a single field to type in. */
const takesEnter = (/** @type {HTMLFormElement} */ form) => submitButtons(form).length > 0 || typedFields(form).length === 1;
const hasRoute = (/** @type {HTMLFormElement} */ form) => !!(attribute(form, "method") || attribute(form, "action"));

/** What a script sends the form by, where it has no submit button. The likeliest comes first. @param {HTMLFormElement} form */
function scriptButtons(form) {
  const says = (/** @type {RegExp} */ words) => (/** @type {Element} */ each) => words.test(wordsOf(ariaName(each), each.textContent, attribute(each, "value"), attribute(each, "title")));
  const isPlain = (/** @type {Element} */ each) => isShown(each) && !each.matches("[aria-haspopup], [aria-expanded], [aria-pressed], [aria-checked], [popovertarget]");
  const buttons = elementsOf(form).filter((each) => each.type === "button" && isPlain(each) && !DISMISSES.test(wordsOf(buttonLabel(each))));
  const links = /** @type {Control[]} */ (within(form, "[role=button]:not(button, input), a[onclick], a[href='#'], a[href^='javascript:']")).filter(isPlain);
  const senders = [...buttons, ...links].filter(says(SENDS));
  if (takesEnter(form) && isSearch(form, undefined)) return senders.filter(says(SEARCHES));
  if (!senders.length && takesEnter(form) && (hasRoute(form) || attribute(form, "onsubmit"))) return [];
  return [...new Set([...senders, ...buttons])];
}

/** Those that a person could press, by label. The same one above and below a long form counts once. @param {HTMLFormElement} form */
function buttonsOf(form) {
  const effects = new Set();
  const images = /** @type {Control[]} */ (within(form, "input[type=image]")); // `elements` leaves them out.
  const submitters = [...submitButtons(form), ...images];
  const distinct = (submitters.length ? submitters.filter(isShown) : scriptButtons(form)).filter((button) => {
    const effect = JSON.stringify([buttonLabel(button), ...["name", "value", "formaction", "formmethod"].map((name) => attribute(button, name))]);
    return !(effects.has(effect) && button.matches("[name], [formaction]")) && effects.add(effect);
  });
  const labels = new Map([...Map.groupBy(distinct, buttonLabel)].flatMap(([label, twins]) => labelsApart(label, twins).map((text, n) => [twins[n], text])));
  /** @type {Map<string, Control>} */
  const buttons = new Map();
  for (const button of distinct) {
    let unique = `${labels.get(button)}`;
    for (let n = 2; buttons.has(unique); n++) unique = `${labels.get(button)} (${n})`;
    buttons.set(unique, button);
  }
  return buttons;
}

/** How that button sends the form. @param {HTMLFormElement} form @param {Element | undefined} button */
function routeOf(form, button) {
  const setting = (/** @type {string} */ name) => (button && attribute(button, `form${name}`)) ?? attribute(form, name);
  const [method, action] = [setting("method")?.toLowerCase(), setting("action")];
  return { method, action, url: URL.parse(action || location.href, document.baseURI) };
}

/** A "show password" button turns the field into one for text. @type {WeakSet<HTMLFormElement>} */
const hadPassword = new WeakSet();

/** It takes a password or a code, or is the step before that. @param {HTMLFormElement} form */
function isForSigningIn(form) {
  const isCredential = (/** @type {Control} */ { type, autocomplete, name }) =>
    type === "password" || /password|one-time-code|webauthn/.test(autocomplete) || (type === "text" && /\b(password|passwd|otp|totp)\d?$/.test(wordsOf(name)));
  if (controlsOf(form).some(isCredential)) hadPassword.add(form);
  const { action, url } = routeOf(form, undefined);
  const signs = [attribute(form, "id"), attribute(form, "name"), ariaName(form), action && url?.pathname, ...submitButtons(form).slice(0, 1).map(buttonLabel)];
  return hadPassword.has(form) || SIGNS_IN.test(wordsOf(...signs));
}

/** Whether the field can make its form do more than search, whatever it holds just now. @param {Control} field */
function canOrder(field) {
  const { type, name } = field;
  const choices = field instanceof HTMLSelectElement ? [...field.options] : [field];
  if (COMMAND.test(name)) return choices.some(({ value }) => !SEARCHES.test(wordsOf(value)));
  if (ORDERS.test(wordsOf(name))) return true;
  if (type === "hidden") {
    // It may only carry the last query, its order or the way back.
    return !isPlumbing(field) && !QUERY.test(name) && !ECHOES.test(wordsOf(name)) && ACTS.test(wordsOf(field.value));
  }
  if (isToggle(field)) return ORDERS.test(wordsOf(field.value, fieldLabel(field)));
  return field instanceof HTMLSelectElement && [...field.options].some(({ value, label }) => [value, label].some((text) => wordsOf(text).search(ORDERS) === 0));
}

/**
 * Whether that button only looks something up on this site. GET alone does not say so: sites log out and delete by it.
 * @param {HTMLFormElement} form
 * @param {Element | undefined} button
 */
function isSearch(form, button) {
  const { method, action, url } = routeOf(form, button);
  if ((method && method !== "get") || url?.origin !== window.origin) return false;
  const [controls, all] = [controlsOf(form), elementsOf(form)];
  if (!controls.length || all.some(({ type }) => type === "textarea" || type === "file")) return false;

  const pressed = button ? wordsOf(buttonLabel(button), attribute(button, "name"), attribute(button, "value")) : "";
  const fields = all.filter((each) => each.type === "hidden" || controls.includes(each));
  if (ACTS.test(wordsOf(pressed, url.pathname, action && url.search)) || fields.some(canOrder)) return false;
  if (SEARCHES.test(pressed)) return true;
  if (button && button !== [...buttonsOf(form).values()][0]) return false;
  if (around(form, "search, [role=search]") || controls.some(({ type }) => type === "search")) return true;
  // With neither a method nor an action it is a script's, which may send anything.
  const named = SEARCHES.test(wordsOf(attribute(form, "id"), ariaName(form), action && url.pathname));
  return !!(method || action) && (named || controls.some(({ name }) => QUERY.test(name)));
}
