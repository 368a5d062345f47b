"""Reading a suite, and adding to one."""

import json

import pytest

from bridge.authoring.agent.steps import Called, Responded, Said, Step
from bridge.authoring.suites import constraints, suite
from bridge.authoring.suites.suite import Expected, Group
from bridge.base.errors import UsageError
from bridge.outcomes.results import Result

CASE = {
    "id": 7,
    "messages": [
        {"role": "user", "type": "message", "content": " Thé, s'il vous plaît "},
        {"role": "model", "type": "functioncall", "name": "look", "arguments": {"q": 1}},
        {"role": "user", "type": "functionresponse", "name": "look", "response": {"result": "two"}},
    ],
    "expectedCall": [
        {"functionName": "a", "arguments": None, "mockOutput": 1, "comment": "why"},
        {"unordered": [{"functionName": "b", "result": None, "optional": True}, {"ordered": []}]},
    ],
}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "evals.json"


def expecting(**call):
    return json.dumps(
        [{"expectedCall": None}, {"name": "Tea", "expectedCall": [{"unordered": [{"functionName": "a"} | call]}]}]
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_case_is_read_whole_however_it_was_saved(file, encoding):
    file.write_text(json.dumps([CASE, {"expectedCall": None}], ensure_ascii=False, indent=1), encoding, newline="\r\n")
    case, bare = suite.load(file)
    assert (case.name, case.doubts, bare.name, bare.expected) == ("Thé, s'il vous plaît", (), "Case 2", Group(()))
    assert case.messages[1:] == (Called("look", {"q": 1}), Responded("look", {"result": "two"}))
    assert case.expected == Group((Expected("a"), Group((Expected("b", None, None, True), Group(())), ordered=False)))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (" ", "is empty"),
        ('[\n {"name": "a",}]', "line 2, column 15: this is not valid JSON (remove the comma"),
        ("[\n// one\n]", "line 2, column 1: this is not valid JSON (it cannot have comments)"),
        ('["NaN",\n NaN]', "line 2, column 2"),
        ("[" * 100_000, "nested too deeply"),
        ('{"tools": []}', "describes tools, and is not a suite"),
        ('{"cases": []}', "holds an object, not a list"),
        ("[3]", "case 1: it must be an object, not 3"),
        ('[{"expectedCalls": []}]', 'expectedCall is missing (there is "expectedCalls")'),
        ('[{"expectedCall": [{"name": "a"}]}]', "expectedCall[0] needs exactly one of functionName"),
        ('[{"expectedCall": [], "messages": [{"role": "user"}]}]', "messages[0].content is missing"),
        (expecting(optional="yes"), 'case 2 ("Tea"): expectedCall[0].unordered[0].optional must be true or false'),
        (
            expecting(arguments={"q": {"$contain": "x"}}),
            "arguments.q.$contain is not an operator. Did you mean $contains?",
        ),
        (expecting(result=[{"$gt": "1"}]), 'result[0].$gt must be a number, not "1"'),
        (expecting(result={"$type": "integer"}), "must be one of string, number"),
        (expecting(result={"$pattern": "(?P<n>a)"}), "is not a JavaScript regular expression"),
        (expecting(result={"$pattern": "(?x)a"}), "(?x) is not a set of its flags"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_not_a_suite_is_refused_with_the_place(file, text, said):
    file.write_text(text)
    with pytest.raises(UsageError) as refusal:
        suite.load(file)
    assert said in str(refusal.value) and str(file) in str(refusal.value)


def test_a_key_that_looks_misspelt_is_pointed_out(file):
    file.write_text(expecting(results=1, args={}))
    assert [doubt.rpartition(" ")[2] for doubt in suite.load(file)[1].doubts] == ["arguments?", "result?"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_adding_a_case_keeps_the_text_that_was_there(file, encoding):
    before = '[\r\n\t{"name": "Go ]", "expectedCall": null, "weight": 1.50}'
    file.write_bytes(f"{before}\r\n]\r\n".encode(encoding))
    file.chmod(0o640)
    given = {"where": [{"$ref": "#/a"}]}
    suite.add_case(file, "Go ]", [Step("go", given, Result.of_text("gone"))])
    text, added = file.read_bytes().decode(encoding), suite.load(file)[1]
    assert text.startswith(before + ",\r\n\t{") and "\n" not in text.replace("\r\n", "")
    assert (added.name, added.messages, file.stat().st_mode & 0o777) == ("Go ] (2)", (Said("user", "Go ]"),), 0o640)
    assert constraints.matches(added.expected.calls[0].arguments, given)


def test_a_suite_is_started_where_there_is_none_and_another_file_is_left_alone(file):
    suite.add_case(file, "Hello", [])
    assert [case["expectedCall"] for case in json.loads(file.read_text())] == [None]
    file.write_text('{"tools": []}')
    with pytest.raises(UsageError, match="not a suite"):
        suite.add_case(file, "Hello", [])
    assert file.read_text() == '{"tools": []}'
