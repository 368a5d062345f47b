// The values that each recent form was approved with.

/** What each recent call's form held when it was submitted. It outlives the call, as a slow check may. @type {Map<string, PressedForm>} */
export const pressedForms = new Map();
