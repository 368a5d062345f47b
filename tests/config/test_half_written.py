import tomllib
from pathlib import PurePath

import pytest

from bridge.base.errors import UsageError
from bridge.config.half_written import check_adapter, check_config

FILE = PurePath("file")
RULES = """# The shop.
urls = ["https://shop.example"]
max_calls_per_minute = 100
[origins."https://shop.example"]
deny_tools = ["wipe"]
[principals.ada]
token = "ada"
read_only = true
"""
ADAPTER = "// ==UserScript==\n// @match https://shop.example/*\n// ==/UserScript==\n/* Two tools. */\none();\ntwo();\n"


def test_no_start_of_a_config_is_taken_if_it_lacks_a_rule():
    taken = []
    for end in range(len(RULES)):
        try:
            check_config(FILE, RULES, RULES[:end], confirmed=False)
            taken.append(tomllib.loads(RULES[:end]))
        except (UsageError, tomllib.TOMLDecodeError):
            continue
    whole = tomllib.loads(RULES)
    assert taken
    assert all(each in (whole, {key: whole[key] for key in whole.keys() - {"principals"}}) for each in taken)


@pytest.mark.parametrize("text", ["", " \n\t\n", "# Nothing yet.\n"])
def test_a_config_with_no_settings_is_not_taken_even_on_sighup(text):
    with pytest.raises(UsageError, match="has no settings"):
        check_config(FILE, RULES, text, confirmed=True)
    check_config(FILE, "", text, confirmed=False)


@pytest.mark.parametrize(
    "end",
    [
        'waive_tools = ["*"]',
        '[principals.bob]\ntoken = "bob"\ndeny_tools = ["wipe"]',
        '[origins."https://a.example"]\nbrowse = true',
        "# A comment.",
    ],
)
def test_deleting_a_permission_from_the_end_needs_no_confirming(end):
    check_config(FILE, RULES + end, RULES, confirmed=False)


def test_a_rule_is_deleted_from_the_end_with_sighup_or_a_comment():
    shorter = RULES.removesuffix("read_only = true\n")
    with pytest.raises(UsageError, match="lost its end"):
        check_config(FILE, RULES, shorter, confirmed=False)
    check_config(FILE, RULES, shorter, confirmed=True)
    check_config(FILE, RULES, shorter + "# End.", confirmed=False)


def test_no_start_of_an_adapter_is_taken():
    for end in range(len(ADAPTER.strip())):
        with pytest.raises(UsageError):
            check_adapter(FILE, ADAPTER, ADAPTER[:end], confirmed=False)
    check_adapter(FILE, ADAPTER, ADAPTER.removesuffix("two();\n"), confirmed=True)
    check_adapter(FILE, ADAPTER, ADAPTER.replace("one();", ""), confirmed=False)
