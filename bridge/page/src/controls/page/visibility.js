// Whether an act has shown or hidden a form or a control.

export const FORM_PARTS = "form, input, select, textarea, button";

/** Each form and control, as the latest act found it. @type {WeakMap<Element, boolean>} */
export const wasDrawn = new WeakMap();
export const isDrawn = (/** @type {Element} */ part) =>
  Element.prototype.checkVisibility.call(part, { visibilityProperty: true });
export const cameOrWent = (/** @type {Element} */ part) =>
  [part, ...Element.prototype.querySelectorAll.call(part, FORM_PARTS)].some(
    (each) => wasDrawn.get(each) === !isDrawn(each),
  );
