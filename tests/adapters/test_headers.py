from pathlib import PurePath

import pytest

from bridge.adapters.adapter import Adapter


@pytest.mark.parametrize(
    ("header", "url", "runs"),
    [
        ("@match *://*.example.com/*", "https://example.com/a?b#c", True),
        ("@match *://*.example.com/*", "http://a.b.example.com:8080/", True),
        ("@match *://*.example.com/*", "https://badexample.com/x.example.com/", False),
        ("@match http://localhost:81/*", "http://localhost:82/", False),
        ("@match https://a.com/wiki/*", "https://a.com/shop/", False),
        ("@match <all_urls>\n// @exclude */admin*", "https://a.com/admin/", False),
        ("@include /a\\.com.w/", "https://a.com/w", True),
    ],
)
def test_a_header_narrows_where_an_adapter_runs(header, url, runs):
    assert Adapter.parse(PurePath("a.js"), f"// {header}\ngo()").is_for(url) is runs


def test_a_bad_pattern_is_refused_with_its_line():
    with pytest.raises(ValueError, match=r"line 2: @match example\.com"):
        Adapter.parse(PurePath("a.js"), "// ==UserScript==\n// @match example.com\n// ==/UserScript==")
