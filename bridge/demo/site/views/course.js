import { api } from "../api.js";
import { cart } from "../cart.js";
import { byHand, element, fieldsOf, oneAtATime, stampCourse } from "../dom.js";
import { go } from "../router.js";
import { objectOf, offer } from "../tools.js";
import { DEFAULT_SECONDS, MAX_SECONDS, prepareSyllabus } from "./syllabus.js";

export function courseView(root, signal, course) {
  document.title = `${course.title} · Kiln`;
  root.append(stampCourse("course-view", course));
  root.querySelector(".lessons").append(...course.lessons.map((lesson) => element("li", lesson)));
  const [addButton, jobs, giftForm] = [".add", ".jobs", ".gift"].map((name) => root.querySelector(name));

  function label() {
    addButton.textContent = cart.has(course.id) ? "✓ In your cart" : "Add to cart";
  }

  function add() {
    cart.add(course.id);
    label();
    return cart.describe();
  }

  async function gift({ email = undefined }) {
    const receipt = await api("gift", { email, courses: [course.id] });
    giftForm.reset();
    giftForm.querySelector(".good").textContent = `Order ${receipt.order} is a gift to ${receipt.to}.`;
    return receipt;
  }

  label();
  addButton.onclick = byHand(() => (cart.has(course.id) ? go("#/cart") : add()));
  root.querySelector(".prepare").onclick = byHand(() => prepareSyllabus(jobs, course));
  giftForm.onsubmit = byHand(oneAtATime(() => gift(fieldsOf(giftForm))));

  const seconds = {
    type: "number",
    minimum: 0,
    maximum: MAX_SECONDS,
    default: DEFAULT_SECONDS,
    description: "How long the preparation takes.",
  };
  const tools = [
    {
      name: "add_to_cart",
      description: "Add the course on this page to the cart, and return the cart. A course is never added twice.",
      execute: add,
    },
    {
      name: "prepare_syllabus",
      description: "Prepare a week-by-week syllabus for the course on this page. It is slow, and can be cancelled.",
      inputSchema: objectOf({ seconds }, []),
      execute: (args, call) => prepareSyllabus(jobs, course, args.seconds, call.signal),
    },
    {
      name: "gift_course",
      description: "Buy the course on this page as a gift. This places an order at once, and needs no sign-in.",
      inputSchema: objectOf({ email: { type: "string", description: "The recipient's email address." } }),
      annotations: { consequentialHint: true },
      execute: gift,
    },
  ];
  return offer(tools, signal);
}
