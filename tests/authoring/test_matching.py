"""Holding calls and results against a case, and making arguments from one."""

import json
import random
from datetime import date, timedelta
from itertools import permutations, product
from xml.etree import ElementTree

import pytest

from bridge.authoring.suites import example_arguments, returned, trajectory
from bridge.authoring.suites.constraints import MISSING, matches
from bridge.authoring.suites.findings import CaseResult, Fault, MadeCall, Run
from bridge.authoring.suites.reports import Report, findings
from bridge.authoring.suites.suite import Expected, Group
from bridge.outcomes import results
from bridge.outcomes.types import Answered, Effects, Failed, Finding, Overruled, PageView, Refused, Unknown

TOMORROW = str(date.today() + timedelta(days=1))


@pytest.mark.parametrize(
    ("expected", "fits", "does_not"),
    [
        (1, 1.0, True),
        (False, False, 0),
        (None, None, MISSING),
        ({"a": None}, {"a": None, "b": 1}, {}),
        ({}, {"a": 1}, []),
        ([{"a": 1}], [{"a": 1, "b": 2}], [{"a": 1}, {"a": 1}]),
        ({"a": {"$any": True}}, {"a": None}, {"b": 1}),
        ({"$gt": 0, "$lte": 1}, 1, True),
        ({"$gte": 2, "$lt": 3}, 2, 3),
        ({"$type": "number"}, 0.5, False),
        ({"$type": "object"}, {}, None),
        ({"$contains": "a"}, "bar", ["a"]),
        ({"$eq": {"$a": [1]}}, {"$a": [1.0]}, {"$a": [1], "b": 2}),
        ({"$pattern": r"^\d$"}, "3", "٣"),
        ({"$pattern": "a$"}, "ba", "a\n"),
        ({"$pattern": r"(?iu)^(?<x>\p{L})\k<x>"}, "Éé", "Ée"),
        ({"$pattern": "(?y)b"}, "ba", "ab"),
    ],
)
def test_operators_mean_what_they_do_in_javascript(expected, fits, does_not):
    assert matches(expected, fits) and not matches(expected, does_not)


def readings(node):
    """Every list of expected calls that a node allows."""
    if isinstance(node, Expected):
        return {(node.name + str(node.arguments or ""),), *([()] if node.optional else [])}
    orders = [node.nodes] if node.ordered else permutations(node.nodes)
    return {sum(parts, ()) for order in orders for parts in product(*map(readings, order))}


def test_calls_pass_exactly_when_some_reading_of_the_case_allows_them():
    chance, verdicts = random.Random(12), []

    def group(depth):
        nodes = [group(depth - 1) if depth and chance.random() < 0.3 else call() for _ in range(chance.randint(0, 3))]
        return Group(tuple(nodes), chance.random() < 0.4)

    def call():
        return Expected(chance.choice("ab"), chance.choice([None, {"n": 1}]), optional=chance.random() < 0.3)

    for _ in range(1500):
        expected = group(1)
        made = [MadeCall(chance.choice("ab"), {"n": chance.randint(0, 1)}) for _ in range(chance.randint(0, 4))]
        spellings = product(*((each.name, each.name + str(each.arguments)) for each in made))
        verdicts.append(allowed := not readings(expected).isdisjoint(spellings))
        assert allowed == (not trajectory.faults(expected, made)), (expected, made)
    assert 100 < sum(verdicts) < 1400


def test_a_large_unordered_group_is_no_trouble():
    calls = tuple(Expected("a", {"n": {"$gte": n}}) for n in range(60))
    made = [MadeCall("a", {"n": n}) for n in reversed(range(60))]
    assert not trajectory.faults(Group(calls, ordered=False), made)
    assert not trajectory.faults(Group((Group(()), *(Expected("a") for _ in made)), ordered=False), made)


def test_wrong_calls_are_explained():
    expected = Group((Expected("a", {"n": 1}), Expected("b")))
    assert trajectory.faults(expected, [MadeCall("a", {"n": 2}), MadeCall("c", {})]) == [
        Fault("a: arguments.n differs", 1, 2, "arguments.n"),
        Fault("b was not called", {"b": {}}),
        Fault("c was not expected", got={"c": {}}),
    ]
    assert trajectory.faults(expected, [MadeCall("b", {}), MadeCall("a", {"n": 1})]) == [
        Fault("The calls came in another order", ["a", "b"], ["b", "a"])
    ]


def made_for(constraint, schema=None, key="field"):
    return example_arguments.arguments({key: constraint}, {"properties": {key: schema or {}}})[key]


@pytest.mark.parametrize(
    ("constraint", "schema", "value"),
    [
        ({"$gt": 3}, {"type": "integer"}, 4),
        ({"$lt": 0}, {}, -1),
        ({"$gt": 0, "$lt": 1}, {}, 0.5),
        ({"$gt": 0}, {"minimum": 7, "multipleOf": 5}, 10),
        ({"$any": True}, {"anyOf": [{"type": "null"}, {"type": "integer", "maximum": 0}]}, 0),
        ({"$any": True}, {"type": "array", "minItems": 2, "items": {"enum": ["a", "b", "c"]}}, ["a", "b"]),
        (
            {"$any": True},
            {"type": "object", "required": ["on"], "properties": {"on": {"type": "boolean"}}},
            {"on": True},
        ),
        ({"$type": "string"}, {"format": "date"}, TOMORROW),
        ({"$type": "string"}, {"pattern": r"^[A-Z]{2}-\d{3}$"}, "AA-111"),
        ({"$type": "string"}, {"maxLength": 2}, "sa"),
        ({"$contains": "rra"}, {"enum": ["Bar", "Terrace"]}, "Terrace"),
        ({"$contains": "ann"}, {"minLength": 5}, "annxx"),
        ({"$contains": "x"}, {"enum": ["Bar"]}, "x"),
        ({"$pattern": "^ann"}, {"format": "email"}, "annple@example.com"),
        ({"$pattern": "Ann.*Lee"}, {}, "Ann Lee"),
        ({"$pattern": "^$"}, {}, ""),
        ({"$pattern": "a", "$eq": "banana"}, {}, "banana"),
        ("five", {"type": "integer"}, "five"),
        ({"$any": True}, {"anyOf": [{"const": ""}, {"const": "Bar"}], "enum": ["", "Bar"]}, "Bar"),
        ({"$any": True}, {"enum": [""]}, ""),
        ({"$any": True}, {"format": "^("}, "sample"),
    ],
)
def test_an_argument_is_made_to_fit_its_constraint_and_the_schema(constraint, schema, value):
    assert made_for(constraint, schema) == value


def test_only_a_field_that_is_named_as_a_date_gets_one():
    made = [made_for({"$type": "string"}, key=key) for key in ("start_date", "endDate", "update")]
    assert made == [TOMORROW, TOMORROW, "sample"]


def test_a_field_that_is_named_as_an_address_gets_one():
    made = [made_for({"$any": True}, key=key) for key in ("contactEmail", "image_url", "email_subject", "curl")]
    assert made == ["sample@example.com", "https://example.com/", "sample", "sample"]


def test_required_fields_are_made_up_only_where_a_case_gives_no_arguments():
    schema = {"required": ["n"], "properties": {"n": {"type": "number"}, "more": {}}}
    assert (example_arguments.arguments(None, schema), example_arguments.arguments({}, schema)) == ({"n": 1}, {})


def test_a_text_is_made_for_any_usual_pattern():
    chance = random.Random(5)
    atoms = [
        "a",
        "é",
        ".",
        r"\d",
        r"\W",
        r"\.",
        r"\n",
        r"\u00e9",
        "[^a-z]",
        "[ぁ-ゖ]",
        r"[\]x]",
        "(b|cd)",
        r"(?:x(y|\d+))",
    ]
    counts = ["", "", "*", "+", "?", "+?", "{3}", "{2,}", "{0,2}"]
    drawn = ["".join(chance.choice(atoms) + chance.choice(counts) for _ in range(4)) for _ in range(150)]
    special = [
        r"^(?=.*\d)(?=.*[A-Z]).{8,}$",
        r"^(\w+) \1$",
        r"^(?!a)\w$",
        r"(?u)^\p{Script=Greek}+$",
        r"\bis\b",
        "^(?:a^|b)$",
    ]
    for pattern in (*(f"^{each}$" for each in drawn), *special):
        assert matches({"$pattern": pattern}, made_for({"$pattern": pattern}))


@pytest.mark.parametrize(
    "constraint", [{"$gt": 2, "$lt": 1}, {"$pattern": "a^b"}, {"$pattern": "a{999999999}"}, {"$type": "null", "$gt": 1}]
)
def test_a_constraint_that_no_value_is_found_for_is_named(constraint):
    with pytest.raises(example_arguments.Unsatisfied) as raised:
        example_arguments.arguments({"rows": [constraint]}, {})
    assert (raised.value.path, raised.value.constraint) == ("arguments.rows[0]", constraint)


def answer(value):
    return Answered(json.dumps(value), "json")


def made_of(outcome, landing=None):
    result = results.render(outcome, Effects(landing=landing))
    return MadeCall("tool", {}, result.status, returned.value_of(result), result.text)


def test_a_result_is_given_as_webmcp_evals_gives_it():
    blocks = {"content": [{"type": "text", "text": "[1]"}]}
    outcomes = [
        Answered('{"a": 1}'),
        answer(None),
        answer(blocks),
        Answered("", "nothing"),
        Failed("no"),
        Refused("bad"),
    ]
    assert [made_of(each).result for each in outcomes] == [
        {"a": 1},
        None,
        "[1]",
        "Success",
        {"error": "no"},
        {"error": "bad"},
    ]
    assert made_of(Finding("ok", "Sent"), PageView("u", json_ld='{"a":\n1}\n[2]\n{"cut')).result == [{"a": 1}, [2]]


@pytest.mark.parametrize(
    ("outcome", "expects_it"),
    [
        (Failed("no such id"), {"error": {"$contains": "id"}}),
        (Answered("Error: no such id"), {"$pattern": "^Error.*id"}),
        (answer({"success": False, "id": 1}), {"success": False}),
        (Answered('{"error": "no such id"}'), {"error": {"$any": True}}),
        (answer({"isError": True, "content": [{"type": "text", "text": "no such id"}]}), {"error": "no such id"}),
        (Overruled(Answered("Saved id"), Finding("error", "HTTP 422")), {"error": {"$contains": "422"}}),
    ],
)
def test_a_failure_passes_only_where_the_result_names_it(outcome, expects_it):
    made = made_of(outcome)
    assert not list(returned.faults(expects_it, made))
    for loose in (MISSING, {"$any": True}, {}, {"id": 1}, {"$contains": "id"}, {"error": "another"}):
        assert list(returned.faults(loose, made))
    assert list(returned.faults(expects_it, made_of(answer({"success": True, "id": 1}))))


def test_no_result_excuses_a_call_whose_end_is_unknown_or_that_policy_denied():
    for outcome in (Unknown("deadline"), Refused("no", "denied")):
        assert list(returned.faults({"error": {"$any": True}}, made_of(outcome)))


def test_a_case_passes_at_its_rate_and_an_error_is_not_a_wrong_choice():
    good, bad, error = Run(), Run(faults=[Fault("wrong")]), Run(error="no reply")
    tallies = [
        CaseResult("a", 5, 0.8, runs=[good] * 3 + rest) for rest in ([good, bad], [bad, bad], [good, error], [good])
    ]
    assert [(each.grade, each.rate) for each in tallies] == [
        ("passed", 0.8),
        ("failed", 0.6),
        ("error", 1),
        ("error", 1),
    ]
    nothing = Report("u", "s", None, [CaseResult("a", 1, skipped="no call")])
    assert not nothing.passed and "Nothing ran" in nothing.summary


def test_no_text_of_a_page_breaks_a_report():
    text = "]]><a>&\x00\x1b[2J\ufffe\ud800\u202e\n::error::"
    run = Run([MadeCall(text, {text: text}, result=text)], [Fault(text, text, [text])], [text], reply=text)
    report = Report(text, text, text, [CaseResult(text, 1, runs=[run]), CaseResult("b", 1, runs=[Run(error=text)])])
    assert [each[0].tag for each in ElementTree.fromstring(report.as_junit()).iter("testcase")] == ["failure", "error"]
    assert all(line.isprintable() for line in findings(run))
