// An ordinary page, which registers no tools.

import { element, fieldsOf } from "../dom.js";

const [form, status] = [document.querySelector("form"), document.querySelector("[role=status]")];

/** Every answer of the server's has the list as it then is. */
async function send(method, path = "", body = undefined) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`/api/supplies${path}`, { method, headers, body: body && JSON.stringify(body) });
  const { orders, said, error } = await response.json();
  status.textContent = error ?? said;
  if (response.ok) document.querySelector("tbody").replaceChildren(...orders.map(rowFor));
  return response.ok;
}

function rowFor({ id, item, quantity }) {
  const [row, last] = [element("tr"), element("td")];
  last.append(
    Object.assign(element("button", "Cancel"), { className: "link", onclick: () => send("DELETE", `/${id}`) }),
  );
  row.append(element("td", item), element("td", quantity), last);
  return row;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (await send("POST", "", fieldsOf(form))) form.reset();
});
send("GET");
