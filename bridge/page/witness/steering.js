// An act's input is trusted, like a person's. This tells the two apart, and keeps an act from sending a form that waits for one.

const Submit = window.SubmitEvent;

/** The id of the act that is under way in the tab, in whichever frame. @type {string | undefined} */
let steering;
/** The run whose input is arriving in this document. @type {Run | undefined} */
let steered;

on("guard", ({ call }) => {
  steering = call;
  for (const tree of shadowTrees(document)) listenToForms(tree);
});
on("unguard", ({ call }) => {
  if (steering === call) steering = steered = undefined;
});
onRun("steer", (run) => {
  steered = Object.assign(run, { steering });
  for (const tree of [document, ...shadowTrees(document)]) {
    observe(tree);
    for (const part of tree.querySelectorAll(FORM_PARTS)) wasDrawn.set(part, isDrawn(part));
  }
});
onRun("steered", (run, { decided }) => {
  steered = undefined;
  Object.assign(run, { since: now(), decided: run.decided || decided });
  touch(run);
});

/** Each form and control, as the latest act found it. @type {WeakMap<Element, boolean>} */
const wasDrawn = new WeakMap();
const isDrawn = (/** @type {Element} */ part) => Element.prototype.checkVisibility.call(part, { visibilityProperty: true });
const cameOrWent = (/** @type {Element} */ part) =>
  [part, ...Element.prototype.querySelectorAll.call(part, FORM_PARTS)].some((each) => wasDrawn.get(each) === !isDrawn(each));

/** @param {Document | ShadowRoot} root @returns {ShadowRoot[]} */
const shadowTrees = (root) =>
  [...root.querySelectorAll("*")].flatMap(({ shadowRoot }) => (shadowRoot instanceof ShadowRoot ? [shadowRoot, ...shadowTrees(shadowRoot)] : []));

/** Whether submitting the form now would be an act's doing, and is not an act's to do. @param {HTMLFormElement} form @param {unknown} button */
function isKeptFromAct(form, button) {
  const call = steering ?? cause().run?.steering;
  if (!call || !(form instanceof HTMLFormElement)) return false;
  // An element is the same in both worlds, and this is an event that can carry one.
  send(new Submit("tabbridge:act-form", { submitter: form }));
  send(new Submit("tabbridge:act-button", { submitter: button instanceof HTMLElement ? button : null }));
  return !emit("act-submits", { call });
}

/** The observer knows what those forms hold. @param {Cause} origin @param {Outgoing} request */
function sendsKeptForm({ run }, request) {
  // What another frame's act sets off here has no known cause.
  const call = run ? run.steering : current ? undefined : steering;
  const { writes, url } = request;
  return !!call && !emit("act-sends", { call, request: { writes, path: url.origin + url.pathname, fields: fieldsOf(request) } });
}
