/** Shows the question, and resolves with the person's answer. @param {Record<string, string>} shown */
function decide(shown) {
  const element = (/** @type {string} */ id) => /** @type {HTMLButtonElement} */ (document.getElementById(id));
  for (const [id, text] of Object.entries(shown)) element(id).textContent = text;
  // The window may open under a click or a key that was meant for something else.
  setTimeout(() => (element("yes").disabled = false), 600);
  element("no").focus();
  return new Promise((answer) => {
    element("yes").onclick = (event) => event.isTrusted && answer(true);
    element("no").onclick = () => answer(false);
    addEventListener("keydown", (event) => event.key === "Escape" && answer(false));
  });
}
