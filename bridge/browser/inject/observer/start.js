watchTools();
watchCalls();
watchForms();
watchChoosers();
trackTyping();

/** What `Document` may call. */
const exported = {
  nextReport, whenLoaded, whenFormsListed, whenLateFormsListed, whenRouted, settledVersion, readPage, prefilled,
  offerForms, pin, stageFile, runCall, followCall, scriptsLoaded, submitForm, withdrawForm, waitsOnPerson, abortCall,
};
