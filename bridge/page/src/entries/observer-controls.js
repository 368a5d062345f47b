// A part of the observer, for the `controls` setting.

import { watchKeptForms } from "../controls/isolated/kept-forms.js";

export { beginAct, describeTarget, endAct } from "../controls/isolated/acts.js";
export { targetFocus } from "../controls/isolated/focus.js";
export { offerFrame, offerTarget } from "../controls/isolated/handover.js";
export { guard, unguard } from "../controls/isolated/kept-forms.js";
export {
  dropPoint,
  hasPointer,
  isFrameAtDropPoint,
  isOverStandIn,
  isTicked,
  standInPoint,
} from "../controls/isolated/pointer.js";
export { passNumberToCopy } from "../controls/isolated/redrawn.js";
export { scrollTarget } from "../controls/isolated/scrolling.js";
export { dropTarget } from "../controls/isolated/targets.js";
export {
  copyFromField,
  fieldHasFocus,
  fieldKind,
  fieldText,
  pasteInField,
  selectField,
} from "../controls/isolated/typing.js";
export { fillFileField } from "../controls/isolated/uploading.js";
export {
  describeElement,
  describeForm,
  elementsLike,
  formToolOf,
  whenChanged,
} from "../snapshot/isolated/descriptions.js";
export { snapshotLines } from "../snapshot/isolated/lines.js";
export { listsOnPage } from "../snapshot/isolated/lists.js";
export { isCurrent } from "../snapshot/isolated/references.js";
export { whenStarted, whenStill } from "../snapshot/isolated/settling.js";

watchKeptForms();
