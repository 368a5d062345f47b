import { api } from "../api.js";
import { complain, fieldsOf, oneAtATime, stamp } from "../dom.js";
import { redraw } from "../router.js";

/** These forms are not tools on purpose: a password and a code are for a person to type. */
export function signInView(root, signal) {
  function step(template, path, next) {
    root.replaceChildren(stamp(template));
    const form = root.querySelector("form");
    const inputs = [...form.querySelectorAll("input")];
    // `autofocus` acts only once in a document's life.
    inputs[0].focus();
    const send = oneAtATime(async () => {
      try {
        await api(path, fieldsOf(form));
        if (!signal.aborted) next();
      } catch (error) {
        form.querySelector(".bad").textContent = error.message;
        inputs.at(-1).select();
      }
    });
    form.onsubmit = (event) => {
      event.preventDefault();
      send();
    };
  }

  step("sign-in", "sign-in", () => step("second-factor", "verify", () => redraw().catch(complain)));
}
