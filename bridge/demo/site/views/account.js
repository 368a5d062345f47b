import { api } from "../api.js";
import { courseById, titlesOf } from "../catalogue.js";
import { byHand, money, oneAtATime, stamp, stampCourse } from "../dom.js";
import { go, redraw } from "../router.js";
import { objectOf, offer } from "../tools.js";
import { signInView } from "./sign-in.js";

let shownEmail;

export const openAccount = {
  name: "open_account",
  description: "Go to the account page and say who is signed in. Only a person can sign in; orders are offered then.",
  async execute() {
    await go("#/account");
    const account = await api("account");
    // Another tab may have signed in or out since the view was drawn.
    if (account.email !== shownEmail) await redraw();
    return account;
  },
};

async function signOut() {
  if (!confirm("Sign out of Kiln?")) throw new Error("Signing out was not confirmed, so the account stays signed in.");
  const account = await api("sign-out", {});
  await redraw();
  return account;
}

export async function accountView(root, signal) {
  document.title = "Your account · Kiln";
  const account = await api("account");
  if (signal.aborted) return;
  shownEmail = account.email;
  if (!account.signedIn) return signInView(root, signal);

  root.append(stamp("account-view", account));
  root.querySelector(".sign-out").onclick = byHand(signOut);
  const [lines, empty] = [".lines", ".empty"].map((name) => root.querySelector(name));

  function line({ order, total, courses, status, to }) {
    const values = { titles: titlesOf(courses), total: money(total), detail: to ? `${order} · gift to ${to}` : order };
    const item = stampCourse("order-line", courseById(courses[0]), values).firstElementChild;
    const button = item.querySelector("button");
    item.className = status;
    if (status === "refunded") Object.assign(button, { disabled: true, textContent: "Refunded" });
    else Object.assign(button, { ariaLabel: `Refund ${order}`, onclick: byHand(oneAtATime(() => refund({ order }))) });
    return item;
  }

  async function showOrders() {
    const { orders } = await api("orders");
    lines.replaceChildren(...orders.map(line));
    empty.hidden = orders.length > 0;
    return { orders };
  }

  async function refund({ order }) {
    const refunded = await api("refund", { order });
    await showOrders();
    return refunded;
  }

  const tools = [
    {
      name: "my_orders",
      description: "List the signed-in person's orders, with their numbers, courses, totals and status.",
      annotations: { readOnlyHint: true },
      execute: showOrders,
    },
    {
      name: "refund_order",
      description: "Refund an order in full. This cannot be undone.",
      inputSchema: objectOf({ order: { type: "string", description: "The order's number, such as K-1001." } }),
      annotations: { consequentialHint: true },
      execute: refund,
    },
    { name: "sign_out", description: "Sign out of the shop. The page asks for confirmation first.", execute: signOut },
  ];
  await Promise.all([showOrders(), offer(tools, signal)]);
}
