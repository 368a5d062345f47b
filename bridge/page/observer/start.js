watchTools();
watchCalls();
watchForms();
watchChoosers();
watchActs();
trackTyping();

/** What `Document` may call. */
const exported = {
  nextReport, whenLoaded, whenFormsListed, whenLateFormsListed, whenRouted, settledVersion, offerForms, prefilled,
  pin, stageFile, runCall, followCall, scriptsLoaded, submitForm, withdrawForm, waitsOnPerson, abortCall,
  readPage, readFrame, veilFrames, unveilFrames, fitPicture,
  secretValues, expectAim, describeAim, dropAim, guard, unguard, beginAct, endAct,
  lacksAdapters, adapterFaults, nextAdapterFaults, pageLinks, whenAtRest,
};
