// The act that is under way, if there is one.

/** The id of the act that is under way in the tab, in whichever frame. @type {string | undefined} */
let steering;
export const currentActId = () => steering;
/** The run whose input is arriving in this document. @type {Run | undefined} */
let steered;
export const inputRun = () => steered;

/** @param {string | undefined} id */
export function setActId(id) {
  steering = id;
}

/** @param {Run | undefined} run */
export function setInputRun(run) {
  steered = run;
}
