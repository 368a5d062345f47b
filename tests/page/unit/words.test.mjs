import assert from "node:assert/strict";
import { test } from "node:test";
import { says, saysOnly, startsWith } from "../../../bridge/page/src/reading/isolated/words.js";

test("an entry matches whole words, whatever their case and accents", () => {
  const list = ["löschen", "ara", "log out", "найти"];
  for (const text of ["Alle LÖSCHEN!", "/kunde/loschen", "Ara", "logOut", "log_out", "НАЙТИ"])
    assert.ok(says(list, text), text);
  for (const text of ["Auslöschen", "para", "catalog outlet", "", null]) assert.ok(!says(list, text), `${text}`);
});

test("a star stands for any ending", () => {
  assert.deepEqual(
    ["searchform", "research"].map((text) => says(["search*"], text)),
    [true, false],
  );
});

test("in a script without spaces an entry matches anywhere", () => {
  for (const text of ["商品を検索する", "搜索商品", "검색하기"]) assert.ok(says(["検索", "搜索", "검색"], text), text);
});

test("a mark that makes another letter is kept, and Arabic vowel signs are not", () => {
  assert.ok(says(["खोजें"], "यहाँ खोजें") && !says(["खोज"], "खाज") && !says(["バス"], "パス"));
  assert.ok(says(["بحث"], "بَحْث"));
});

test("a text that has another word too does not say only that", () => {
  const list = ["search", "filter", "検索"];
  assert.deepEqual(
    ["Search…", "Search / filter", "検索", "Save search", "検索を保存", "🔍"].map((text) => saysOnly(list, text)),
    [true, true, true, false, false, false],
  );
  assert.ok(startsWith(list, "Filter them") && !startsWith(list, "No filter"));
});
