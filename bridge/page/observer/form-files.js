// A call's files, which wait here, out of the page's reach, until its form is filled or it opens a chooser.

/** The parts of each file, for each call that has yet to begin. @type {Map<string, {files: Map<string, Blob[]>, timer?: number}>} */
const staged = new Map();
/** @type {WeakMap<File, number>} */
const fileSerials = new WeakMap();
/** Those that came with a call, of which the bridge tells the person itself. @type {WeakSet<File>} */
const broughtFiles = new WeakSet();
/** The fields that lost their files without the page hearing of it. @type {WeakSet<HTMLInputElement>} */
const quietlyEmptied = new WeakSet();

/** @param {string} call @param {string} key @param {string} part in base64 */
function stageFile(call, key, part) {
  const held = staged.get(call) ?? { files: new Map(), timer: undefined };
  const text = atob(part);
  const bytes = new Uint8Array(text.length);
  for (let n = 0; n < text.length; n++) bytes[n] = text.charCodeAt(n);
  held.files.set(key, [...(held.files.get(key) ?? []), new Blob([bytes])]);
  clearTimeout(held.timer);
  staged.set(call, { ...held, timer: setTimeout(() => staged.delete(call), TIMING.held) });
  return true;
}

/** @param {Call} call @param {Order} order */
function takeFiles(call, order) {
  const held = staged.get(call.id);
  staged.delete(call.id);
  clearTimeout(held?.timer);
  call.files = order.files.map(({ key, field, name, type, at }) => {
    const parts = held?.files.get(key);
    if (!parts) refuse(call, "replaced");
    const file = new File(parts ?? [], name, { type, lastModified: at * 1000 });
    broughtFiles.add(file);
    return { field, file };
  });
}

const filesIn = (/** @type {HTMLInputElement} */ input) => [...(input.files ?? [])];

/** Two files can have one name and size. @param {HTMLFormElement} form */
const filePrints = (form) =>
  [...fileFields(form).values()].flatMap(filesIn).map((file) => {
    if (!fileSerials.has(file)) fileSerials.set(file, ++lastId);
    return { name: file.name, serial: fileSerials.get(file) };
  });

/** Whether sending now would carry a file that the form did not hold. @param {Guard} guard @param {Field[]} [fields] */
const hasStrangeFile = ({ form, files }, fields) =>
  filePrints(form).some(({ name, serial }) => !files.includes(serial) && (!fields || fields.some(([, value]) => value === name)));

/** The page has taken a file out of its field, so only a request that the filling set off can send it.
 * @param {Call} call @param {HTMLFormElement} form */
function hasTakenFiles(call, form) {
  const fields = fileFields(form);
  return call.files.some(({ field }) => field !== null && !fields.get(field)?.files?.length);
}

/** Those that a person chose, or that the page made. @param {HTMLFormElement} form */
const otherFilesShown = (form) =>
  [...fileFields(form)].flatMap(([name, input]) =>
    filesIn(input).filter((file) => !broughtFiles.has(file)).map((file) => [name, `${file.name} (file, ${file.size.toLocaleString("en")} bytes)`]),
  );

/** @param {HTMLFormElement} form */
const missingFiles = (form) =>
  [...fileFields(form)]
    .filter(([, input]) => attribute(form, "novalidate") === null && !defaultButton(form)?.hasAttribute("formnovalidate") && input.willValidate && !input.validity.valid)
    .map(([name, input]) => `${name}: ${input.validationMessage}`)
    .join(" ");

/** @param {File[]} files */
function transferOf(files) {
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  return transfer;
}

/** @param {HTMLInputElement} input @param {File[]} files */
function setFiles(input, files) {
  input.files = transferOf(files).files;
  for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/** Ahead of the other fields, since Chromium submits a form as it fills it. @param {Call} call @param {HTMLFormElement} form */
async function fillFiles(call, form) {
  for (const name of new Set(call.files.map(({ field }) => field))) {
    if (name === null) continue;
    const input = fileFields(form).get(name);
    if (!input) return refuse(call, "rejected", `Its field ${name} has gone.`);
    setFiles(input, call.files.filter(({ field }) => field === name).map(({ file }) => file));
  }
  // Many pages read or upload a file as soon as it is chosen. A yes that came before the filling covers that.
  for (const what of ["reads", "writes", "all", "none"]) {
    if (call.approved && (what !== "all" || hasTakenFiles(call, form))) emit("release", { call: call.id, what });
    await until(call, () => call.state.quiet || call.refusal);
  }
}

/** @param {HTMLFormElement} form */
function emptyFileFields(form) {
  for (const input of fileFields(form).values()) {
    if (!quietlyEmptied.delete(input) && !input.files?.length) continue;
    emit("restoring");
    setFiles(input, []);
  }
}

/**
 * For a form that has been set going. The page hears of it only with the next call, so that the result has what it
 * shows now.
 * @param {Call} call
 * @param {HTMLFormElement} form
 */
function dropFiles(call, form) {
  for (const input of fileFields(form).values()) {
    const [file] = filesIn(input);
    const drop = () => {
      if (!file || input.files?.[0] !== file) return;
      input.files = transferOf([]).files;
      quietlyEmptied.add(input);
    };
    // With no sign that it has gone out, the page may yet send it.
    if (call.writes.size || call.answer || call.concluded) drop();
    else if (file) setTimeout(drop, TIMING.held);
  }
}

/** Many pages never listen for a chooser's `cancel`, and would wait for good. @param {Call} call */
async function endIfStillChoosing(call) {
  const isOver = () => call.answer || call.refusal || !call.began;
  do await until(call, () => isOver() || call.state.quiet);
  while (!isOver() && (await until(call, () => isOver() || !call.state.quiet, TIMING.noSign)));
  if (isOver() || (call.attended && waitsOnPerson(call.id))) return;
  takeAnswer(call, "choosing", "");
  call.stop.abort();
}

function watchChoosers() {
  onCall("chooser", (call, { multiple, folder }) => {
    // A form has to be approved before a chooser gets anything.
    const waiting = folder || (call.form && !call.pressed) ? [] : call.files.filter(({ field }) => field === null);
    if (!waiting.length && call.touched && navigator.userActivation.isActive) return undefined; // The person's own.
    const given = waiting.slice(0, multiple ? undefined : 1);
    call.files = call.files.filter((each) => !given.includes(each));
    tell(call, { type: "chooser", wants: folder ? "folder" : "files", given: given.length });
    // An object of the DOM is the same in both worlds, where a `detail` is not.
    send(new ClipboardEvent("tabbridge:chosen", { clipboardData: transferOf(given.map(({ file }) => file)) }));
    if (!given.length) endIfStillChoosing(call);
    return VETO;
  });
}
