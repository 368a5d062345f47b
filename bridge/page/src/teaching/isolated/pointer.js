// A person's clicks and drags. Each is a click from the moment that the button goes down, until it proves to be more.

import { partInView } from "../../controls/isolated/pointer.js";
import { drawnAncestors, focused } from "../../dom/isolated/elements.js";
import { boxOf } from "../../snapshot/isolated/nodes.js";
import { arriveAt, entryOf, leaveField, visitTo } from "./fields.js";
import { amend, begin, keepIfThePageReacts, withdraw } from "./steps.js";
import { clickOn, elementOf, PageNow } from "./targets.js";

/** In pixels. A hand moves a little during a click. */
const SHORTEST_DRAG = 12;

/** @type {Press | undefined} */
let press;
/** The steps of the last two presses. @type {(TaughtStep | undefined)[]} */
let clicks = [];

/** @param {PointerEvent} event @param {Element} element */
const isOnScrollBar = ({ offsetX, offsetY }, { clientWidth, clientHeight, scrollWidth, scrollHeight }) =>
  (scrollHeight > clientHeight && offsetX >= clientWidth) || (scrollWidth > clientWidth && offsetY >= clientHeight);

/** @param {PointerEvent} event */
export function onPress(event) {
  const element = elementOf(event);
  [press, clicks] = [undefined, [clicks[1]]];
  if (event.button > 2 || isOnScrollBar(event, element)) return;
  const left = visitTo(focused());
  if (left && drawnAncestors(element).includes(left.field)) return;
  leaveField();
  const page = new PageNow(element);
  const node = page.nodeAround(element);
  if (node?.states.includes("disabled") || (event.button === 1 && node?.role !== "link")) return;
  if (!node?.usable && left?.step)
    begin(left.field, { action: "press", text: "Tab", target: left.target, is_idle: true });
  if (!node) return void begin(element, { action: "click", is_idle: true, problem: "target" });

  const entry = entryOf(node.element);
  if (entry) arriveAt(node.element, page);
  if (entry === "choice" || entry === "picker") return;
  const holdsAKey = event.shiftKey || event.altKey || event.ctrlKey || event.metaKey;
  const step = begin(element, {
    action: event.button === 2 ? "right_click" : clickOn(node),
    target: page.target(node),
    is_idle: !node.usable || !!entry || event.button === 2,
    is_in_a_field: !!entry,
    problem: holdsAKey && node.role !== "link" && !entry ? "modifier" : "",
  });
  if (step.is_idle) keepIfThePageReacts(step);
  if (entry || event.button) return;
  clicks[1] = step;
  const others = [...(node.element.parentNode?.children ?? [])].filter((each) => each !== node.element);
  const boxes = new Map(others.map((each) => [each, boxOf(each)]));
  press = { step, page, node, x: event.clientX, y: event.clientY, box: boxOf(node.element), boxes };
}

export function onDoubleClick() {
  const [first, second] = clicks;
  if (first?.action !== "click" || !second) return;
  withdraw(second);
  amend(first, { action: "double_click", is_idle: first.is_idle && second.is_idle });
  if (first.is_idle) keepIfThePageReacts(first);
}

/** The browser has taken the pointer over, for a drag that is no step unless it ends in a drop. */
export function onDragStart() {
  if (press) amend(press.step, { action: "", is_idle: true });
}

/** For `pointerup` and `drop`. @param {MouseEvent} event */
export function onRelease(event) {
  const [from, { clientX: x, clientY: y }] = [press, event];
  press = undefined;
  if (!from) {
    if (event instanceof DragEvent && event.dataTransfer?.files.length)
      begin(elementOf(event), { action: "upload", problem: "dropped file" });
    return;
  }
  const { step, page, node, box } = from;
  const isDrop = event.type === "drop";
  const staysInside =
    holds(box, x, y) && node.role !== "graphic" && boxOf(node.element).x === box.x && boxOf(node.element).y === box.y;
  if (!isDrop && (Math.hypot(x - from.x, y - from.y) < SHORTEST_DRAG || staysInside)) {
    if (step.is_idle) keepIfThePageReacts(step);
    return;
  }
  if (!isDrop && !node.usable && getSelection()?.isCollapsed === false) return withdraw(step);
  const place = placeAt(from, x, y);
  const problem = !place ? "place" : place.node === node ? "drawing" : step.problem;
  const is_idle = !isDrop && (node.role === "button" || node.role === "link" || !!step.is_idle);
  amend(step, { action: "drag", to: place && page.target(place.node), text: place?.point ?? "", problem, is_idle });
  if (is_idle) keepIfThePageReacts(step);
}

/** @param {DOMRect} box @param {number} x @param {number} y */
const holds = (box, x, y) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;

/** What was at this point before the drag, and the point within that. @param {Press} from @param {number} x @param {number} y */
function placeAt({ page, node: source, boxes }, x, y) {
  const under = document.elementsFromPoint(x, y);
  const isDragged = (/** @type {Element} */ each) => drawnAncestors(each).includes(source.element);
  // A sortable list has by now moved the dragged item to where another one was.
  const displaced = under.some(isDragged)
    ? [...boxes].find(([each, box]) => holds(box, x, y) && page.nodeOf(each)?.isItem)
    : undefined;
  const nodesAround = (/** @type {Element} */ each) =>
    drawnAncestors(each).flatMap((outer) => page.nodeOf(outer) ?? []);
  const nodes = displaced ? nodesAround(displaced[0]) : under.filter((each) => !isDragged(each)).flatMap(nodesAround);
  const node =
    nodes.find((each) => each.role !== "text") ?? nodes[0] ?? (source.role === "graphic" ? source : undefined);
  const box = displaced?.[1] ?? (node && partInView(node.element));
  if (!node || !box || !holds(box, x, y)) return undefined;
  const [dx, dy] = [x - box.left, y - box.top];
  // What is on a drawing keeps its place in pixels, whatever the size of the window.
  const point =
    node.role === "graphic"
      ? `${Math.round(dx)},${Math.round(dy)}`
      : `${Math.round((100 * dx) / box.width)}%,${Math.round((100 * dy) / box.height)}%`;
  return { node, point };
}
