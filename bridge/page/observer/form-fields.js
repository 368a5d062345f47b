// The fields that Chromium leaves out of a form's schema.

/** Those that a file could be put in, by the name that a call knows each by. @param {HTMLFormElement} form */
function fileFields(form) {
  /** @type {Map<string, HTMLInputElement>} */
  const fields = new Map();
  const inputs = elementsOf(form).filter((each) => each instanceof HTMLInputElement && each.type === "file");
  const taken = new Set(inputs.length ? fieldsOf(form).map(({ name }) => name) : []);
  for (const input of /** @type {HTMLInputElement[]} */ (inputs)) {
    // A script that reads the field itself needs no name on it, and React's ids change from one load to the next.
    const wanted = (input.name || (/^[a-z][\w-]*$/i.test(input.id) ? input.id : "file")).toWellFormed();
    let name = wanted;
    for (let n = 2; fields.has(name) || taken.has(name); n++) name = `${wanted}_${n}`;
    fields.set(name, input);
  }
  return fields;
}

/** @param {Element} element */
function labelOf(element) {
  const [label] = /** @type {HTMLInputElement} */ (element).labels ?? [];
  const text = ariaName(element) || label?.textContent || attribute(element, "placeholder") || "";
  return text.replace(/\s+/g, " ").trim().slice(0, 200).toWellFormed();
}

/** Web components, with or without `formAssociated`, and editors. @param {HTMLFormElement} form */
function customFields(form) {
  const isCustom = (/** @type {Element} */ each) => each.localName.includes("-");
  const named = [...Element.prototype.querySelectorAll.call(form, "[name]")].filter(isCustom);
  const found = new Set([
    ...elementsOf(form).filter(isCustom),
    ...named.filter(({ shadowRoot }) => shadowRoot?.querySelector("input, select, textarea")),
    ...Element.prototype.querySelectorAll.call(form, "[contenteditable]:not([contenteditable=false])"),
  ]);
  return [...found].filter((each) => !/button|submit|reset/.test(`${each.localName} ${attribute(each, "type")}`));
}

const WIDGET = ["combobox", "listbox", "checkbox", "switch", "radiogroup", "slider", "spinbutton", "textbox"].map((role) => `[role=${role}]`).join();

/** Fields that a script draws, apart from those that only dress a real control. @param {HTMLFormElement} form */
function widgetFields(form) {
  const controls = controlsOf(form).filter((each) => !each.matches("[readonly]"));
  const dressed = controls.filter((each) => (isToggle(each) || each instanceof HTMLSelectElement) && (each.ariaHidden === "true" || !isShown(each)));
  const dresses = (/** @type {Element} */ widget) =>
    controls.some((each) => widget.contains(each)) || dressed.some((each) => each.previousElementSibling === widget || each.nextElementSibling?.contains(widget));
  const widgets = within(form, WIDGET);
  const isPopup = (/** @type {Element} */ each) => each.role === "listbox" && widgets.some(({ role }) => role === "combobox");
  return widgets.filter((each) => !isPopup(each) && !dresses(each) && !each.parentElement?.closest(WIDGET) && !each.matches("[aria-disabled=true], [aria-readonly=true]"));
}

/** @param {HTMLFormElement} form @param {object} properties those of Chromium's schema */
function fieldsBeside(form, properties) {
  /** @type {Map<string, object>} */
  const fields = new Map();
  const add = (/** @type {Element} */ element, /** @type {string} */ kind, name = attribute(element, "name"), more = {}) => {
    // A list that takes no typing is often a read-only field.
    if (element.matches(":disabled, [readonly]:not([role=combobox])") || (name && Object.hasOwn(properties, name))) return;
    const shown = (name || labelOf(element) || element.id || element.role || element.localName).toWellFormed();
    if (!fields.has(shown)) fields.set(shown, { name: shown, kind, required: element.matches("[required], [aria-required=true]"), ...more });
  };
  for (const [name, input] of fileFields(form)) {
    const description = (attribute(input, "toolparamdescription") ?? labelOf(input)).slice(0, 2000).toWellFormed();
    const accept = input.accept.slice(0, 500).toWellFormed();
    add(input, input.webkitdirectory ? "folder" : "file", name, { description, accept, multiple: input.multiple });
  }
  for (const element of customFields(form)) add(element, "custom");
  for (const element of widgetFields(form)) add(element, "widget");
  const matters = (/** @type {Control} */ control) => !isOrdinary(form) || (isWithinReach(control) && !isPickerSource(control));
  const controls = controlsOf(form).filter((each) => !Object.hasOwn(properties, keyOf(each)) && matters(each)).slice(0, 200);
  for (const control of controls) {
    const shared = controls.some((each) => each !== control && each.name === control.name);
    add(control, !control.name ? "unnamed" : shared ? "shared" : "other");
  }
  return [...fields.values()].slice(0, 200);
}

/** Required and empty, but only a widget such as a date picker can write there. @param {HTMLFormElement} form */
const lockedFields = (form) =>
  controlsOf(form)
    .filter((each) => each.matches("[readonly][required]:enabled") && !each.value)
    .map((each) => (each.name || labelOf(each) || each.localName).slice(0, 200).toWellFormed());

/** What was last reported of each form. @type {WeakMap<Node, {properties: object, print: string}>} */
const describedForms = new WeakMap();

/** @type {Promise<void> | undefined} */
let lookingAtFields;

/** What Chromium (156) has no `toolchange` for: the fields that are not in its schema, and a list's options.
 * @param {HTMLFormElement} form @param {object[]} beside */
function unannounced(form, beside) {
  const lists = elementsOf(form).filter((each) => each instanceof HTMLSelectElement);
  return JSON.stringify([beside, lists.map(({ options }) => [...options].map(({ value, text }) => [value, text]))]);
}

const fieldChanges = new MutationObserver(() => {
  const differs = (/** @type {LiveTool} */ { form }) => {
    const described = form && describedForms.get(form);
    return described && described.print !== unannounced(form, fieldsBeside(form, described.properties));
  };
  if ([...live.values()].some(differs)) lookingAtFields = lookAfresh();
});

/** For a tool's definition. @param {HTMLFormElement} form @param {string | null} schema */
function otherFields(form, schema) {
  if (schema === null) return [];
  const properties = JSON.parse(schema)?.properties ?? {};
  const fields = fieldsBeside(form, properties);
  describedForms.set(form, { properties, print: unannounced(form, fields) });
  const attributeFilter = ["name", "type", "required", "multiple", "accept", "disabled", "value"];
  fieldChanges.observe(form, { childList: true, characterData: true, subtree: true, attributeFilter });
  return fields;
}
