// Ordinary forms as tools: which ones are offered, under what name, and noticing when that changes.
// Nothing is written to the page or registered with the browser, so the site cannot collide with them.

const HEADING = "h1, h2, h3, h4, h5, h6, [role=heading]";
const WATCHED = ["class", "style", "hidden", "open", "inert", "name", "type", "disabled", "readonly", "required", "multiple", "method", "action", "formmethod", "formaction", "toolname"];

let offersForms = false;
/** The name that each was last offered under. @type {WeakMap<HTMLFormElement, string>} */
const offeredAs = new WeakMap();
/** For a form that others are named like, the nodes that hold several of them. @type {WeakMap<HTMLFormElement, Set<Node> | undefined>} */
const sharedWithTwins = new WeakMap();
/** For twins that nothing tells apart. @type {WeakMap<HTMLFormElement, number>} */
const lots = new WeakMap();
/** Custom elements that may yet get a shadow tree, of which no event tells. @type {Element[]} */
let notUpgraded = [];
/** @type {number | undefined} */
let nextSurvey;

const isOrdinary = (/** @type {HTMLFormElement} */ form) => offeredAs.has(form) && attribute(form, "toolname") === null;
const toolNameOf = (/** @type {HTMLFormElement} */ form) => attribute(form, "toolname") ?? offeredAs.get(form);

/** @param {string | null | undefined} text */
const slug = (text) => `${wordsOf(text)} `.slice(0, 25).replace(/ \S*$/, "").trim().replaceAll(" ", "_");

function surveySoon() {
  nextSurvey ??= setTimeout(() => {
    nextSurvey = undefined;
    followForms();
  }, TIMING.churn);
}
const pageChanges = new MutationObserver(surveySoon);
/** A style sheet can show a form with no change to the DOM. */
const sizeChanges = new ResizeObserver(surveySoon);
/** @type {Set<HTMLFormElement>} */
let measured = new Set();

/** @param {Document | ShadowRoot} root @returns {HTMLFormElement[]} */
function formsUnder(root) {
  if (offersForms) pageChanges.observe(root, { childList: true, subtree: true, attributeFilter: WATCHED });
  const forms = [];
  for (const element of root.querySelectorAll("*")) {
    if (element instanceof HTMLFormElement) forms.push(element);
    else if (element.shadowRoot) forms.push(...formsUnder(element.shadowRoot));
    else if (element.localName.includes("-") && !element.matches(":defined")) notUpgraded.push(element);
  }
  return forms;
}

/** @param {HTMLFormElement} form */
function isOfferable(form) {
  if (attribute(form, "toolname") !== null || around(form, "[inert]") || isForSigningIn(form)) return false;
  if (buttonsOf(form).size) return true;
  const sendsOnChange = hasRoute(form) && (!typedFields(form).length || within(form, "[onchange]").length > 0);
  // A styled file field is hidden, and its label stands for it.
  const files = [...fileFields(form).values()].flatMap((input) => [input, ...(input.labels ?? [])]);
  return [...controlsOf(form), ...files].some(isShown) && (takesEnter(form) || sendsOnChange);
}

/** Every form that could be a tool. A sandboxed frame holds what its site does not trust. */
function offerableForms() {
  notUpgraded = [];
  const sandboxed = window.origin === "null" && location.protocol !== "file:";
  if (document.readyState === "loading" || sandboxed || (window !== top && !(innerWidth && innerHeight))) return [];
  const forms = formsUnder(document);
  if (offersForms) {
    for (const form of measured) if (!forms.includes(form)) sizeChanges.unobserve(form);
    for (const form of forms) if (!measured.has(form)) sizeChanges.observe(form);
    measured = new Set(forms);
  }
  return forms.filter(isOfferable);
}

/** For `readPage`: how many forms are no tools because the setting is off, and how many because of the limit. */
function formsLeftOut() {
  if (!offersForms) return { plain_forms: live.size ? 0 : offerableForms().length };
  return { surplus_forms: live.size < LIMITS.forms ? 0 : Math.max(0, offerableForms().length - LIMITS.forms) };
}

/** @param {HTMLFormElement} form */
function headingOf(form) {
  const isBefore = (/** @type {Element} */ each) => each.compareDocumentPosition(form) & Node.DOCUMENT_POSITION_FOLLOWING;
  const [first] = controlsOf(form).filter(isShown);
  const leads = (/** @type {Element} */ each) => !first || each.compareDocumentPosition(first) & Node.DOCUMENT_POSITION_FOLLOWING;
  const region = around(form, "dialog, [role=dialog], section, article, aside, nav, header, footer, main, body");
  const before = (region ? within(region, HEADING) : []).findLast((each) => isBefore(each) && isShown(each) && !around(each, "form"));
  const own = within(form, `${HEADING}, legend`).find((each) => leads(each) && isShown(each));
  return [...new Set([before, own].map((each) => oneLine(each?.textContent)))].filter(Boolean).join(": ");
}

/** What tells one row's "Delete" from the next. @param {HTMLFormElement} form */
function rowOf(form) {
  // The last card of a list has no twin left.
  const record = recordOf(form, sharedWithTwins.get(form) ?? (controlsOf(form).length ? undefined : new Set()));
  return record ? oneLine(`${renderedText(record)}`) : "";
}

/** From what stays the same from page to page, and so from no heading. @param {HTMLFormElement} form */
function stemOf(form) {
  const [button] = buttonsOf(form).values();
  const label = button && buttonLabel(button);
  if (isSearch(form, button)) return "search";
  // An id with digits or colons was made by a framework, or is a record's.
  const ids = [attribute(form, "id"), attribute(form, "name")].filter((id) => /^[a-z][a-z_-]*$/i.test(id ?? ""));
  const path = attribute(form, "action") ? routeOf(form, undefined).url?.pathname.split("/").findLast((part) => /^[a-z_.-]+$/i.test(part)) : "";
  const candidates = [...ids, ariaName(form), label === "Submit" ? "" : label, path?.replace(/\.\w+$/, "")];
  return candidates.map((text) => slug(wordsOf(text).replace(/\bform\b|form$|\d+/g, ""))).find(Boolean) ?? "submit";
}

/** What the form sends that can say which record it is for. @param {HTMLFormElement} form */
function identityOf(form) {
  const fixed = fieldsOf(form).filter((each) => each.matches("[type=hidden], [readonly]")).map(({ name, value }) => `${name}=${value}`);
  const buttons = [...buttonsOf(form).values()].flatMap((each) => [each.value !== buttonLabel(each) && each.value && sentBy(each), attribute(each, "formaction")]);
  const action = attribute(form, "action");
  return [/\d/.test(action ?? "") && action, ...fixed, ...buttons].filter(Boolean);
}

/** For forms with one stem. A number would come to mean the next row once this one is deleted. @param {HTMLFormElement[]} twins */
function marksOf(twins) {
  const lotOf = (/** @type {HTMLFormElement} */ form) => lots.get(form) ?? lots.set(form, Math.random()).get(form);
  const texts = new Map(twins.map((form) => {
    const identity = identityOf(form);
    return [form, JSON.stringify([attribute(form, "action"), identity.length ? identity : rowOf(form)])];
  }));
  for (const more of [rowOf, lotOf]) {
    const alike = [...Map.groupBy(twins, (form) => texts.get(form)).values()].filter(({ length }) => length > 1);
    for (const form of alike.flat()) texts.set(form, `${texts.get(form)} ${more(form)}`);
  }
  return new Map([...texts].map(([form, text]) => [form, markOf(text)]));
}

/** @param {string} text */
function markOf(text) {
  let hash = 0x811c9dc5;
  for (let n = 0; n < text.length; n++) hash = Math.imul(hash ^ text.charCodeAt(n), 0x01000193);
  return (hash >>> 0).toString(36).padStart(5, "0").slice(-5);
}

/** @param {HTMLFormElement} form @param {string} name */
function defineOrdinary(form, name) {
  const buttons = buttonsOf(form);
  const searches = (buttons.size ? [...buttons.values()] : [undefined]).every((button) => isSearch(form, button));
  const [label, heading, row] = [ariaName(form), headingOf(form), rowOf(form)];
  const quoted = (/** @type {string} */ text) => JSON.stringify(text);
  const description = [
    `${searches ? "Searches with" : "Fills in and submits"} the form${label && ` ${quoted(label)}`}${heading && ` under ${quoted(heading)}`}${row && ` in the row ${quoted(row)}`}.`,
    buttons.size ? `Button${buttons.size > 1 ? "s" : ""}: ${[...buttons.keys()].slice(0, 20).map(quoted).join(", ")}.` : "",
    searches ? "" : "A field that is left out keeps its value.",
  ];
  const text = JSON.stringify(schemaOf(form));
  const schema = text.length > LIMITS.schema ? null : text;
  return JSON.stringify({
    name,
    title: "",
    description: description.filter(Boolean).join(" "),
    schema,
    kind: searches ? "form" : "manual_form",
    reads: searches,
    fields: schema ? fieldsBeside(form, JSON.parse(schema).properties) : [],
    hints: searches ? ["readOnlyHint"] : [],
    source: "form",
  });
}

/** @param {(name: string) => boolean} isTaken by one of the site's own tools */
function ordinaryTools(isTaken) {
  /** @type {Map<string, {form: HTMLFormElement, definition: string}>} */
  const tools = new Map();
  if (!offersForms) return tools;
  const all = offerableForms().map((form) => ({ form, stem: stemOf(form) }));
  const alike = Map.groupBy(all, ({ stem }) => stem);
  const count = (/** @type {{stem: string}} */ { stem }) => alike.get(stem)?.length ?? 0;
  const marks = new Map([...alike].flatMap(([stem, group]) => {
    const twins = group.map(({ form }) => form);
    const shared = twins.length > 1 && stem !== "search" ? sharedBy(twins) : undefined;
    for (const form of twins) sharedWithTwins.set(form, shared);
    return shared ? [...marksOf(twins)] : [];
  }));
  // Past the limit, it is the forms of a long table's rows that are left out.
  const kept = new Set(all.toSorted((a, b) => count(a) - count(b)).slice(0, LIMITS.forms));
  for (const { form, stem } of all.filter((each) => kept.has(each))) {
    // A button that says "Saving…" does not rename its form.
    const inUse = calls.get(`form:${offeredAs.get(form)}`)?.form === form && offeredAs.get(form);
    const wanted = inUse || (marks.has(form) ? `form_${stem}_${marks.get(form)}` : `form_${stem}`);
    let name = wanted;
    for (let n = 2; tools.has(name) || isTaken(name); n++) name = `${wanted}_${n}`;
    offeredAs.set(form, name);
    tools.set(name, { form, definition: defineOrdinary(form, name) });
  }
  return tools;
}

/** Brings `live` up to date with the page's ordinary forms. @returns {Promise<boolean>} whether they had changed */
async function followForms() {
  if (!offersForms) return false;
  const now = ordinaryTools((name) => live.has(name) && !live.get(name)?.ordinary);
  const known = [...live].filter(([, { ordinary }]) => ordinary);
  const same = now.size === known.length && known.every(([name, { form, definition }]) => now.get(name)?.form === form && now.get(name)?.definition === definition);
  if (!same) await lookAfresh();
  return !same;
}

/** The operator has asked for this. */
async function offerForms() {
  offersForms = true;
  for (const type of ["DOMContentLoaded", "resize", "transitionend"]) addEventListener(type, surveySoon, true);
  setInterval(() => notUpgraded.some(({ shadowRoot }) => shadowRoot) && surveySoon(), TIMING.churn);
  await followForms();
}
