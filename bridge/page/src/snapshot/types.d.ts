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
  /** The texts that its name is made of, if it has several. */
  pieces?: string[];
  /** For a control with several texts in it: the nodes that it was made of. */
  madeOf?: TreeNode[];
  /** The list item that holds nothing else, and so has no node of its own. */
  aloneIn?: Element;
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

/** A node with what is around it. */
interface Place {
  node: TreeNode;
  /** The rows, cards, dialogs and sections that it is or is in, the nearest first. */
  around: Place[];
  /** The last one before it. */
  heading?: Place;
  /** That of the table that it is in. */
  headerRow?: TreeNode;
  /** It is a card by its markup, but none beside it is laid out like it. */
  isLone: boolean;
}
