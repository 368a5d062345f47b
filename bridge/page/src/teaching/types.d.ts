/** An element as it was before a gesture changed the page. */
type TaughtTarget = ReturnType<typeof import("../snapshot/isolated/descriptions.js").amongItsLike>;

/** What the bridge is told of one step. bridge/browser/teaching/hand_steps.py explains each field. */
interface TaughtStep {
  n: number;
  action: string;
  text?: string;
  target?: TaughtTarget;
  to?: TaughtTarget;
  problem?: string;
  is_idle?: boolean;
  is_in_a_field?: boolean;
  is_secret?: boolean;
  ends_a_choice?: boolean;
  signs_in: boolean;
  follows_a_secret: boolean;
}

/** A person's time in one field. */
interface Visit {
  field: Element;
  name: string;
  entry: string;
  target?: TaughtTarget;
  /** Its text when it was last looked at. */
  held: string;
  isTyping: boolean;
  step?: TaughtStep;
}

/** A button of the mouse that is down, and the page as it was then. */
interface Press {
  step: TaughtStep;
  page: import("./isolated/targets.js").PageNow;
  node: TreeNode;
  x: number;
  y: number;
  box: DOMRect;
  /** Those of the element's siblings. */
  boxes: Map<Element, DOMRect>;
}
