import { cart } from "./cart.js";
import { courses } from "./catalogue.js";
import { ignoreSecondClicks, stamp } from "./dom.js";
import { go, start } from "./router.js";
import { offer, showOffered } from "./tools.js";
import { accountView, openAccount } from "./views/account.js";
import { cartView } from "./views/cart.js";
import { courseView } from "./views/course.js";
import { homeView } from "./views/home.js";

const viewCart = {
  name: "view_cart",
  description: "Go to the cart and return its courses and total in US dollars. Checkout is offered there.",
  execute: () => go("#/cart").then(cart.describe),
};

const goHome = {
  name: "go_home",
  description: "Go to the home page, where courses can be listed, searched and opened.",
  execute: () => go("#/").then(() => ({ view: "home" })),
};

function innerView(hash, root, signal) {
  if (hash === "#/cart") return cartView(root, signal);
  if (hash === "#/account") return accountView(root, signal);
  const course = courses.find(({ id }) => hash === `#/course/${id}`);
  if (course) return courseView(root, signal, course);
  document.title = "No such page · Kiln";
  return root.append(stamp("missing-view"));
}

ignoreSecondClicks();
showOffered();
start(async (hash, root, signal) => {
  if (hash === "#/") await homeView(root, signal);
  else await Promise.all([offer([goHome], signal), innerView(hash, root, signal)]);
});
await offer([viewCart, openAccount]);
