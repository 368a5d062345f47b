watchTools();
watchCalls();
trackTyping();

/** What `Document` may call. */
const exported = {
  nextReport, whenLoaded, whenRouted, settledVersion, readPage,
  pin, runCall, filledValues, whenSubmitted, submitForm, waitsOnPerson, abortCall,
};
