// A part of the observer, for as long as a person is showing a job.

export { leaveField } from "../teaching/isolated/fields.js";
export { startRecording, stopRecording } from "../teaching/isolated/recorder.js";
