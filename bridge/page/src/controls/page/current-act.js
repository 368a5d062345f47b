// The act that is under way, if there is one.

/** The id of the act that is under way in the tab, in whichever frame. @type {string | undefined} */
let actId;
export const currentActId = () => actId;
/** The run whose input is arriving in this document. @type {Run | undefined} */
let receiving;
export const inputRun = () => receiving;

/** @param {string | undefined} id */
export function setActId(id) {
  actId = id;
}

/** @param {Run | undefined} run */
export function setInputRun(run) {
  receiving = run;
}
