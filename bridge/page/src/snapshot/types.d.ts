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
  /** The name comes from an icon or the markup, and not from words that a person sees. */
  isGuessed: boolean;
  /** It is a row, a list item or a card. */
  isItem: boolean;
  layer: Layer | null;
  repeat: number;
}
