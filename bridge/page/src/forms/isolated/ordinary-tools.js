// Ordinary forms as tools: their names and descriptions.
// Nothing is written to the page or registered with the browser, so the site cannot collide with them.

import { calls } from "../../calls/isolated/state.js";
import { around, attribute, HEADING, isShown, within } from "../../dom/isolated/elements.js";
import { ariaName, buttonLabel } from "../../dom/isolated/labels.js";
import { remembered } from "../../dom/isolated/remembered.js";
import { markOf, oneLine, slug, wordsOf } from "../../shared/text.js";
import { followForms, includeOrdinaryTools } from "../../webmcp/isolated/tools.js";
import { buttonsOf } from "./buttons.js";
import { controlsOf, offeredAs, routeOf } from "./fields.js";
import { offerableForms, watchOrdinaryForms } from "./offerable-forms.js";
import { fillOrdinary, schemaOf } from "./ordinary-arguments.js";
import { ROW, rowOf, sharedBy, sharedWithTwins } from "./rows.js";
import { isSearch } from "./search.js";
import { fieldNamesOf, keepStems } from "./steady-names.js";
import { fieldsBeside } from "./unlisted-fields.js";
import { identityOf } from "./values.js";

/** A random number for each of the forms that nothing else tells apart. @type {WeakMap<HTMLFormElement, number>} */
const tieBreakers = new WeakMap();

const titlesIn = remembered((/** @type {Element} */ form) => within(form, `${HEADING}, legend`));
const headingsIn = remembered((/** @type {Element} */ region) => within(region, HEADING));

/** @param {HTMLFormElement} form */
function headingOf(form) {
  const isBefore = (/** @type {Element} */ each) =>
    each.compareDocumentPosition(form) & Node.DOCUMENT_POSITION_FOLLOWING;
  const first = controlsOf(form).find(isShown);
  const leads = (/** @type {Element} */ each) =>
    !first || each.compareDocumentPosition(first) & Node.DOCUMENT_POSITION_FOLLOWING;
  const region = around(form, "dialog, [role=dialog], section, article, aside, nav, header, footer, main, body");
  const before = (region ? headingsIn(region) : []).findLast(
    (each) => isBefore(each) && isShown(each) && !around(each, "form"),
  );
  const own = titlesIn(form).find((each) => leads(each) && isShown(each));
  return [...new Set([before, own].map((each) => oneLine(each?.textContent)))].filter(Boolean).join(": ");
}

/** From what stays the same from page to page, and so from no heading. @param {HTMLFormElement} form */
function stemOf(form) {
  const [button] = buttonsOf(form).values();
  const label = button && buttonLabel(button);
  if (isSearch(form, button)) return "search";
  // An id with digits or colons was made by a framework, or is a record's.
  const ids = [attribute(form, "id"), attribute(form, "name")].filter((id) => /^[a-z][a-z_-]*$/i.test(id ?? ""));
  const path = attribute(form, "action")
    ? routeOf(form, undefined)
        .url?.pathname.split("/")
        .findLast((part) => /^[a-z_.-]+$/i.test(part))
    : "";
  const candidates = [...ids, ariaName(form), label === "Submit" ? "" : label, path?.replace(/\.\w+$/, "")];
  return candidates.map((text) => slug(wordsOf(text).replace(/\bform\b|form$|\d+/g, ""))).find(Boolean) ?? "submit";
}

/** For forms with one stem. A number would come to mean the next row once this one is deleted. @param {HTMLFormElement[]} twins */
function marksOf(twins) {
  const tieBreakerOf = (/** @type {HTMLFormElement} */ form) =>
    tieBreakers.get(form) ?? tieBreakers.set(form, Math.random()).get(form);
  const byFirstField = Map.groupBy(twins, (form) => fieldNamesOf(form)[0]);
  // The text around a form changes with each message, so a form that is no row's goes by its first field if it can.
  const placeOf = (/** @type {HTMLFormElement} */ form) => {
    const [first] = fieldNamesOf(form);
    return first && byFirstField.get(first)?.length === 1 && !around(form, ROW)
      ? [headingOf(form), first]
      : rowOf(form);
  };
  const texts = new Map(
    twins.map((form) => {
      const identity = identityOf(form);
      return [form, JSON.stringify([attribute(form, "action"), identity.length ? identity : placeOf(form)])];
    }),
  );
  for (const more of [rowOf, tieBreakerOf]) {
    const alike = [...Map.groupBy(twins, (form) => texts.get(form)).values()].filter(({ length }) => length > 1);
    for (const form of alike.flat()) texts.set(form, `${texts.get(form)} ${more(form)}`);
  }
  return new Map([...texts].map(([form, text]) => [form, markOf(text)]));
}

/** @param {HTMLFormElement} form @param {string} name */
function defineOrdinary(form, name) {
  const buttons = buttonsOf(form);
  const searches = (buttons.size ? [...buttons.values()] : [undefined]).every((button) => isSearch(form, button));
  const [label, heading, row] = [ariaName(form), headingOf(form), rowOf(form)];
  const quoted = (/** @type {string} */ text) => JSON.stringify(text);
  const description = [
    `${searches ? "Searches with" : "Fills in and submits"} the form${label && ` ${quoted(label)}`}${heading && ` under ${quoted(heading)}`}${row && ` in the row ${quoted(row)}`}.`,
    buttons.size
      ? `Button${buttons.size > 1 ? "s" : ""}: ${[...buttons.keys()].slice(0, 20).map(quoted).join(", ")}.`
      : "",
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
  /** @type {ReturnType<OrdinaryTools>} */
  const tools = new Map();
  const all = offerableForms().map((form) => ({ form, stem: stemOf(form) }));
  keepStems(all, headingOf);
  const alike = Map.groupBy(all, ({ stem }) => stem);
  const count = (/** @type {{stem: string}} */ { stem }) => alike.get(stem)?.length ?? 0;
  const marks = new Map(
    [...alike].flatMap(([stem, group]) => {
      const twins = group.map(({ form }) => form);
      const shared = twins.length > 1 && stem !== "search" ? sharedBy(twins) : undefined;
      for (const form of twins) sharedWithTwins.set(form, shared);
      return shared ? [...marksOf(twins)] : [];
    }),
  );
  // Past the limit, it is the forms of a long table's rows that are left out.
  const kept = new Set(all.toSorted((a, b) => count(a) - count(b)).slice(0, LIMITS.forms));
  for (const { form, stem } of all.filter((each) => kept.has(each))) {
    // A button that says "Saving…" does not rename its form.
    const inUse = calls.get(`form:${offeredAs.get(form)}`)?.form === form && offeredAs.get(form);
    const wanted = inUse || (marks.has(form) ? `form_${stem}_${marks.get(form)}` : `form_${stem}`);
    let name = wanted;
    for (let n = 2; tools.has(name) || isTaken(name); n++) name = `${wanted}_${n}`;
    offeredAs.set(form, name);
    tools.set(name, { form, definition: defineOrdinary(form, name), fill: fillOrdinary });
  }
  return tools;
}

export async function offerForms() {
  includeOrdinaryTools(ordinaryTools);
  watchOrdinaryForms();
  await followForms();
}
