// A part of the observer, for the `controls` setting.

import { watchKeptForms } from "../controls/isolated/kept-forms.js";

export { beginAct, describeTarget, endAct } from "../controls/isolated/acts.js";
export { guard, unguard } from "../controls/isolated/kept-forms.js";
export { dropTarget, expectTarget } from "../controls/isolated/targets.js";

watchKeptForms();
