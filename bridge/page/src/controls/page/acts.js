// An act's input is trusted, like a person's. The observer says when it begins and ends, which tells the two apart.

import { listenToForms } from "../../forms/page/submissions.js";
import { on } from "../../shared/channel.js";
import { now, touch } from "../../tracking/page/causes.js";
import { onRun } from "../../tracking/page/messages.js";
import { observe } from "../../tracking/page/runs.js";
import { currentActId, setActId, setInputRun } from "./current-act.js";

const { SHOW_ELEMENT } = window.NodeFilter;

/** @param {Document | ShadowRoot} root @returns {ShadowRoot[]} */
function shadowTrees(root) {
  const trees = [];
  const walker = document.createTreeWalker(root, SHOW_ELEMENT);
  while (walker.nextNode()) {
    const { shadowRoot } = /** @type {Element} */ (walker.currentNode);
    if (shadowRoot instanceof ShadowRoot) trees.push(shadowRoot, ...shadowTrees(shadowRoot));
  }
  return trees;
}

export function trackActs() {
  on("guard", ({ call }) => {
    setActId(call);
    for (const tree of shadowTrees(document)) listenToForms(tree);
  });
  on("unguard", ({ call }) => {
    if (currentActId() === call) {
      setActId(undefined);
      setInputRun(undefined);
    }
  });
  onRun("act-input-begins", (run) => {
    setInputRun(Object.assign(run, { actId: currentActId() }));
    for (const tree of [document, ...shadowTrees(document)]) observe(tree);
  });
  onRun("act-input-ended", (run, { decided }) => {
    setInputRun(undefined);
    Object.assign(run, { since: now(), decided: run.decided || decided });
    touch(run);
  });
}
