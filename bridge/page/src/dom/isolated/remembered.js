// Remembers answers about the DOM that cost a search. A form can have 10,000 fields, and each may ask the same.

/** @type {Set<Map<Node, any>>} */
const filled = new Set();
/** @type {Set<Node>} */
const roots = new Set();
/** @type {MutationObserver | undefined} */
let changes;

function forget() {
  changes?.disconnect();
  for (const answers of filled) answers.clear();
  filled.clear();
  roots.clear();
}

/** Only until the running script ends, so that the page's own changes pay nothing. @param {Node} node */
function watchTreeOf(node) {
  const root = Node.prototype.getRootNode.call(node);
  if (!roots.size) queueMicrotask(forget);
  changes ??= new MutationObserver(forget);
  if (!roots.has(root))
    changes.observe(root, { childList: true, attributes: true, characterData: true, subtree: true });
  roots.add(root);
}

/**
 * An answer is kept until the node's tree changes or the running script ends. Callers must not change it.
 * @template {Node} N
 * @template T
 * @param {(node: N) => T} find goes by the node's own tree, and not by what its fields hold
 * @returns {(node: N) => T}
 */
export function remembered(find) {
  /** @type {Map<Node, T>} */
  const answers = new Map();
  return (node) => {
    if (changes?.takeRecords().length) forget();
    if (!answers.has(node)) {
      const answer = find(node);
      watchTreeOf(node);
      filled.add(answers.set(node, answer));
    }
    return /** @type {T} */ (answers.get(node));
  };
}
