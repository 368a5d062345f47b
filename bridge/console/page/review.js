// Making a tool of recorded steps. Save takes only choices whose result is on the screen.

import { post } from "./api.js";
import { $, h } from "./dom.js";

const TYPING = 250;

const form = $("#teaching-review", HTMLFormElement);
const saveButton = $("#review-save", HTMLButtonElement);
const [name, description] = [$("#review-name", HTMLInputElement), $("#review-description", HTMLInputElement)];
/** @type {{ review: Review, save: (choices: { name: string }) => Promise<void> } | undefined} */
let open;
/** The choices that the summary is of. @type {{ name: string } | undefined} */
let previewed;
let [timer, turn] = [0, 0];

/** @param {HTMLElement} list @param {Example} example */
function addExample(list, { name, text, source, was_entered }) {
  const what = list.dataset.what;
  const plain = { autocomplete: /** @type {const} */ ("off"), autocapitalize: "off", spellcheck: false };
  const box = h("input", { type: "checkbox", checked: was_entered, ariaLabel: `${what}: ${text || "another"}` });
  const named = h("input", { value: name, ariaLabel: `Name of the ${what}`, placeholder: "name", ...plain });
  // An `input` would drop a value's line breaks, and it would then be nowhere in the steps.
  const value = h("textarea", { className: "lines", rows: 1, value: text, ariaLabel: `Example of the ${what}` });
  value.placeholder = "example";
  const row = h("li", { title: source && `From ${source}` }, box, named, value);
  named.oninput = value.oninput = () => (box.checked = true);
  const before = /** @type {HTMLElement | null} */ (list.lastElementChild);
  row.classList.toggle("another-list", what === "column" && !!source && !!before && before.title !== row.title);
  list.append(row);
  return row;
}

/** @param {HTMLElement} list */
function chosenIn(list) {
  const pairs = [...list.querySelectorAll("li:has(:checked)")].map((row) =>
    [...row.children].slice(1).map((field) => /** @type {HTMLInputElement} */ (field).value),
  );
  const names = pairs.map(([each]) => each.trim());
  const twice = names.find((each, n) => names.indexOf(each) !== n);
  if (names.includes("")) throw new Error(`Give each ${list.dataset.what} a name.`);
  if (twice) throw new Error(`Two ${list.dataset.what}s are named ${twice}.`);
  return Object.fromEntries(pairs.map(([, text], n) => [names[n], text]));
}

/** @param {string[]} summary @param {string} fault */
function showOutcome(summary, fault) {
  $("#review-summary").textContent = summary.join("\n");
  $("#review-summary").hidden = !summary.length;
  $("#review-fault").textContent = fault;
}

async function preview() {
  const mine = ++turn;
  try {
    const boxes = [...$("#review-steps").querySelectorAll("input")];
    const choices = {
      review: open?.review.id,
      name: name.value.trim(),
      description: description.value.trim(),
      parameters: chosenIn($("#review-parameters")),
      columns: chosenIn($("#review-columns")),
      without: boxes.flatMap((box, n) => (box.checked ? [] : [n + 1])),
    };
    const { summary, replaces } = await post("teach/preview", { ...choices, name: choices.name || "unnamed" });
    if (mine !== turn) return;
    const replace = Boolean(replaces && choices.name);
    showOutcome(summary, "");
    previewed = Object.assign(choices, { replace });
    Object.assign(saveButton, { disabled: false, textContent: replace ? `Replace ${choices.name}` : "Save" });
  } catch (error) {
    if (mine === turn) showOutcome([], /** @type {Error} */ (error).message);
  }
}

function forgetPreview() {
  turn++;
  previewed = undefined;
  saveButton.disabled = true;
  clearTimeout(timer);
}

function changed() {
  forgetPreview();
  timer = setTimeout(preview, TYPING);
}

/** @param {Review} review @param {(choices: { name: string }) => Promise<void>} save */
export function openReview(review, save) {
  open = { review, save };
  const step = (/** @type {string} */ text, /** @type {number} */ n) =>
    h("li", {}, h("label", {}, h("input", { type: "checkbox", checked: true }), h("span", {}, `${n + 1}. ${text}`)));
  $("#review-steps").replaceChildren(...review.steps.map(step));
  $("#review-notes").textContent = review.notes.join(" ");
  for (const [list, examples] of /** @type {const} */ ([
    [$("#review-parameters"), review.values],
    [$("#review-columns"), review.columns],
  ])) {
    list.replaceChildren();
    for (const example of examples) addExample(list, example);
  }
  showOutcome([], "");
  form.scrollTop = 0;
  changed();
}

export function closeReview() {
  forgetPreview();
  open = undefined;
}

export const clearReview = () => form.reset();

for (const button of form.querySelectorAll(".examples + button")) {
  button.addEventListener("click", () => {
    const list = /** @type {HTMLElement} */ (button.previousElementSibling);
    addExample(list, { name: "", text: "", source: "", was_entered: false }).querySelectorAll("input")[1].focus();
  });
}
form.addEventListener("input", changed);
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const choices = previewed;
  if (!open || !choices) return;
  forgetPreview();
  try {
    await open.save(choices);
  } catch (error) {
    await preview();
    $("#review-fault").textContent = /** @type {Error} */ (error).message;
  }
});
