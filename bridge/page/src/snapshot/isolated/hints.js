// Makes a name from what the markup gives away, for an element that has no words of its own.

import { wordsOf } from "../../shared/text.js";

// Icon fonts draw their pictures with private-use characters, which mean nothing as text.
const UNREADABLE = /[\p{Co}\u00ad\u200b\ufeff]/gu;
const ICON_CLASS =
  /^(?:fa|bi|mdi|ti|ri|la|pi|ph|bx|ion|glyphicon|octicon|codicon|lucide|feather|(?:.*[-_])?icons?)[-_]+(.+)$|^([a-z]+)[-_]icon$/i;
const ICON_STYLE = /^(fw|lg|sm|xs|xl|\d+x?|solid|regular|light|brands|spin|only|left|right|small|large|button|btn)$/;

export const tidy = (/** @type {string | null | undefined} */ text) =>
  text ? text.replace(UNREADABLE, "").replace(/\s+/g, " ").trim() : "";

/** "fa fa-fw fa-trash-can" gives "trash can". @param {string} classes */
export function iconName(classes) {
  const found = classes.split(/\s+/).map((each) => ICON_CLASS.exec(each));
  const names = found.map((each) => wordsOf(each?.[1] ?? each?.[2] ?? ""));
  return names.find((name) => name && !ICON_STYLE.test(name)) ?? "";
}

/** "/img/zoom-in.3f2a9c1b.svg?v=2" and "sprite.svg#zoom-in" give "zoom in". @param {string} address */
export function fileName(address) {
  if (/^(data|blob):/.test(address)) return "";
  const [path, fragment] = address.split("#");
  return wordsOf(fragment || path.split("?")[0].replace(/\/+$/, "").split("/").at(-1)?.split(".")[0]).slice(0, 40);
}

/** The end of an id or a class, which is its most telling part. One with digits is probably generated. @param {string} names */
export function markupName(names) {
  const written = names.split(/\s+/).find((each) => each && !/\d/.test(each)) ?? "";
  return wordsOf(written).split(" ").slice(-3).join(" ");
}

/** @param {Attributes} attributes */
export function tooltipIn(attributes) {
  if (tidy(attributes.title)) return tidy(attributes.title);
  const name = Object.keys(attributes).find(
    (each) => /(tooltip|tippy|-tip|-title)(-content|-text)?$/.test(each) && /\p{L}/u.test(attributes[each] ?? ""),
  );
  return name ? tidy(attributes[name]) : "";
}
