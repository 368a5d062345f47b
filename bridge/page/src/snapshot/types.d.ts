type Attributes = Record<string, string | undefined>;

/** A positioned element, which may be drawn over others. */
interface Layer {
  element: Element;
  position: string;
  outer: Layer | null;
}

/** What an element has from those around it. */
interface Surroundings {
  cursor: string;
  layer: Layer | null;
  /** How many like it come before, in the longest list that it is in. */
  repeat: number;
  /** Its text is said elsewhere. */
  isMuted: boolean;
  isInControl: boolean;
}

/** Something that can be read or used. */
interface TreeNode {
  role: string;
  name: string;
  element: Element;
  states: string[];
  value: string;
  options?: string[];
  children: TreeNode[];
  usable: boolean;
  /** It is no control, but its listeners or its cursor show that it can be used. */
  isClickable: boolean;
  /** The name comes from an icon or the markup, and not from words that a person sees. */
  isGuessed: boolean;
  /** It is a row, a list item or a card. */
  isItem: boolean;
  layer: Layer | null;
  repeat: number;
}

/** Which children of a list to walk. `total` counts its rows, if some of them are left out. */
type RowChoice = (list: Element, children: Node[]) => { children: Node[]; total?: number };

/** An element of one document, by its role and name and by the texts of the row, card or dialog that it is in. */
interface Description {
  role: string;
  name: string;
  within: { kind: "row" | "card" | "dialog"; cells: string[] } | null;
}
