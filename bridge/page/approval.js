/** Shows the question, and resolves with the person's answer. @param {Record<string, string>} shown */
// biome-ignore lint/correctness/noUnusedVariables: approval_window.py calls it.
function decide(shown) {
  const element = (/** @type {string} */ id) => /** @type {HTMLButtonElement} */ (document.getElementById(id));
  for (const [id, text] of Object.entries(shown)) element(id).textContent = text;
  element("values").style.visibility = shown.values ? "" : "hidden";
  element("always").hidden = !shown.always;
  // The window may open under a click or a key that was meant for something else.
  setTimeout(() => (element("yes").disabled = element("always").disabled = false), 600);
  element("no").focus();
  return new Promise((answer) => {
    element("yes").onclick = (event) => event.isTrusted && answer("once");
    element("always").onclick = (event) => event.isTrusted && answer("always");
    element("no").onclick = () => answer("no");
    addEventListener("keydown", (event) => event.key === "Escape" && answer("no"));
  });
}
