// What each kind of act does with the mouse and the keyboard.

const MOVES = ["pointerover", "mouseover", "pointermove", "mousemove"];

/** These may press a button, and so submit its form. */
export const CLICKS = ["click", "double_click", "check", "uncheck", "upload"];
export const USES_POINTER = [...CLICKS, "right_click", "hover", "drag"];
export const USES_KEYS = ["type", "press"];

/**
 * The events that are an act's input only for one kind of act. Any act may scroll the page or move the pointer on its
 * way to an element that it then fails to reach.
 * @type {Record<string, string[] | undefined>}
 */
export const OWN_EVENTS = {
  double_click: ["dblclick"],
  right_click: ["contextmenu"],
  hover: MOVES,
  drag: [...MOVES, "dragstart", "dragenter", "dragover", "drop", "dragend"],
  scroll: ["scroll"],
  type: ["paste"],
};
