// What the document says, and what it says about itself.

const navigationEntry = () =>
  /** @type {PerformanceNavigationTiming | undefined} */ (performance.getEntriesByType("navigation")[0]);

/** @param {boolean} links @param {string[]} texts those of the frames that may be read @param {Element[]} owners their elements
 * @param {boolean} values whether fields show what they hold */
function pageText(links = false, texts = [], owners = [], values = false) {
  const root = document.body ?? document.documentElement;
  return root ? renderedText(root, new Map(owners.map((owner, n) => [owner, texts[n]])), links, values).trim() : "";
}

/** @param {boolean} links @param {string[]} texts @param {Element[]} owners */
const readFrame = (links, texts, ...owners) => pageText(links, texts, owners, true).toWellFormed();

const pageName = () => ({ url: location.href, title: document.title.slice(0, 500).toWellFormed() });

/**
 * @param {number} offset
 * @param {number} length how much of the text to return; 0 for the facts alone
 * @param {string} form the tool whose fields to look at for complaints
 * @param {boolean} links
 * @param {string[]} texts
 * @param {Element[]} owners
 */
function readPage(offset, length, form, links, texts, ...owners) {
  const text = length ? [...pageText(links, texts, owners, true)] : [];
  const named = form ? (live.get(form)?.form ?? toolForms().get(form)) : undefined;
  const linked = length ? [...document.querySelectorAll('script[type="application/ld+json"]')] : [];
  emit("registrations?");
  return {
    ...pageName(),
    text: text.slice(offset, offset + length).join("").toWellFormed(),
    length: text.length,
    json_ld: linked.map((script) => script.textContent?.trim()).join("\n").slice(0, length).toWellFormed(),
    status: navigationEntry()?.responseStatus ?? 0,
    secure: isSecureContext,
    native: isNative,
    asks_password: asksPassword(),
    is_gate: isSignInGate(),
    loading: document.readyState === "loading",
    framed: window !== window.top,
    ...(length ? messagesShown(named) : {}),
    invalid: named ? complaintsOf(named) : [],
    sent_back_with: named ? sentBackWith(named) : [],
    ...formsLeftOut(),
    idle_forms: [...document.querySelectorAll("form[toolname]")]
      .map((form) => (attribute(form, "toolname") ?? "").slice(0, 200).toWellFormed())
      .filter((name) => !live.has(name))
      .slice(0, 20),
    locked_fields: [...live].flatMap(([name, tool]) => (tool.form ? lockedFields(tool.form).map((field) => `${field} of ${name}`) : [])).slice(0, 20),
    early_api: [...wrapped.values()].some(({ early }) => early),
    closed_frames: [...document.querySelectorAll("iframe")]
      .filter((frame) => /^https?:/.test(frame.src) && !frame.contentDocument && !/\btools\b/.test(frame.allow))
      .map((frame) => new URL(frame.src).origin)
      .slice(0, 20),
    refusals: refusals.slice(0, 20).map((refusal) => String(refusal).slice(0, 300).toWellFormed()),
  };
}
