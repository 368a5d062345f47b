watchTools();
watchCalls();
watchForms();
trackTyping();

/** What `Document` may call. */
const exported = {
  nextReport, whenLoaded, whenRouted, settledVersion, readPage,
  pin, runCall, followCall, scriptsLoaded, submitForm, withdrawForm, waitsOnPerson, abortCall,
};
