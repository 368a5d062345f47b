"""What the manual names exists, and what exists is in the reference."""

import argparse
import importlib
import json
import re
import shlex
import tomllib

import pytest

from bridge.cli import COMMANDS
from bridge.config.settings import OAuth, Principal, Settings
from bridge.saved import files as saved_files
from bridge.tools.builtin import navigate
from bridge.tools.registry import FIXED
from tests.docs.pages import PAGES, ROOT, blocks, prose

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(folder, link):
    path, _, anchor = link.partition("#")
    return (folder / path).exists() and (not anchor or anchor in anchors(folder / path))


def parser_of(command):
    parser = argparse.ArgumentParser(prog=command, allow_abbrev=False)
    importlib.import_module(f"bridge.cli.{command}").add_arguments(parser)
    return parser


def flags():
    return {flag for name in COMMANDS for flag in re.findall(r"^  (--[\w-]+)", parser_of(name).format_help(), re.M)}


@each_page
def test_its_links_lead_somewhere(page):
    links = [link for link in re.findall(r"\]\(([^)]+)\)", prose(page)) if not link.startswith("https://")]
    assert [link for link in links if not leads_somewhere(page.parent, re.sub("^#", f"{page.name}#", link))] == []


def test_the_readme_links_every_page():
    readme = prose(ROOT / "README.md")
    names = [page.relative_to(ROOT).as_posix() for page in PAGES if page.name != "README.md"]
    assert [name for name in names if f"({name})" not in readme] == []


def test_the_pages_that_code_and_configs_name_exist():
    folders = ("bridge", "tabbridge", "benchmarks", "configs", "docker", "kubernetes", "examples", "scripts", "mcpb")
    files = [file for folder in folders for file in (ROOT / folder).rglob("*") if file.is_file()]
    texts = [file.read_text(errors="replace") for file in files if not {"node_modules", "__pycache__"} & {*file.parts}]
    named = {link for text in texts for link in re.findall(r"(?<![\w/])docs/[\w-]+\.md(?:#[\w-]+)?", text)}
    assert named and [link for link in named if not leads_somewhere(ROOT, link)] == []


@each_page
def test_its_commands_and_configs_are_well_formed(page):
    for block in blocks(page):
        if block.language == "sh":
            for line in re.findall(r"^(?:\w+=\S+ )?tabbridge (.*)", block.text, re.MULTILINE):
                command, *words = shlex.split(line, comments=True)
                parser_of(command).parse_intermixed_args(words)
        elif block.language == "toml" and "[[steps]]" in block.text:
            assert saved_files.load(block.text.encode()).steps
        elif block.language == "toml":
            assert unknown_keys(tomllib.loads(block.text)) == set()
        elif block.language == "json":
            json.loads(block.text)


def unknown_keys(config):
    tables = [table for key in ("origins", "principals", "operators") for table in config.get(key, {}).values()]
    unknown = config.keys() - Settings.model_fields | config.get("oauth", {}).keys() - OAuth.model_fields
    return unknown | {key for table in tables for key in table if key not in Principal.model_fields}


def test_the_reference_names_every_command_flag_setting_tool_and_metric():
    source = (ROOT / "bridge/server/metrics.py").read_text(encoding="utf-8")
    metrics = set(re.findall(r'"(tabbridge_\w+)"', source))
    settings = {*Settings.model_fields, *Principal.model_fields, *OAuth.model_fields}
    named = set(re.findall(r"`([\w-]+)[` ]", prose(ROOT / "docs/reference.md")))
    named |= {name.removesuffix("_total") for name in named}
    assert metrics and {*COMMANDS, *flags(), *settings, *FIXED, *metrics} - named == set()


def test_the_reference_gives_each_fixed_tool_its_arguments():
    rows = [row for row in prose(ROOT / "docs/reference.md").splitlines() if row.startswith("| `webmcp_")]
    shown = {
        name: set(re.findall(r"\w+", arguments))
        for row in rows
        for name, arguments in re.findall(r"(webmcp_\w+)((?: \{.*?\}|` or `\{.*?\})*)", row.split("|")[1])
    }
    tools = {tool.name: set(tool.properties) for tool in (*FIXED.values(), navigate.WITH_CONTROLS)}
    assert {name: words - {"or"} for name, words in shown.items()} == tools
