import random
from dataclasses import replace
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from bridge.approvals.writes import Endpoint
from bridge.saved import plain_words, targets, templates
from bridge.saved.building import build
from bridge.saved.contract import Contract, TaughtWrite
from bridge.saved.recording import Around, Candidate, CannotSave, Recorded, Touched
from bridge.saved.tool import as_text
from tests.saved.jobs import ADDING, ORIGIN, PAGE, REMOVING, buttons, on, post, row


def test_a_job_reads_as_its_steps_and_its_parameters_take_their_controls_types():
    tool = build("add", "Adds", ADDING, {"payee": "Florist", "amount": 12.5})
    assert plain_words.summary(tool) == [
        "It sends POST /api/entries",
        '1. Go to "/ledger"',
        '2. Click the button "New entry"',
        '3. Type "<payee>" into the field "Payee"',
        '4. Type "<amount>" into the field "Amount"',
        '5. Click the button "Save"',
    ]
    assert {name: each.type for name, each in tool.parameters.items()} == {"payee": "string", "amount": "number"}
    assert tool.as_page_tool().consequential
    assert build("look", "", ADDING[:2], {}).as_page_tool().read_only


def test_a_dialog_may_quote_the_chosen_row_and_an_id_is_a_blank():
    tool = build("remove", "", REMOVING, {"payee": "Bank fee"})
    assert tool.steps[1].target.within[0].columns == {"Payee": "{payee}"}
    assert tool.steps[2].target.within[0].texts == ("Remove {payee} ({*})?",)
    assert tool.writes == ["POST /api/entries/*/remove"]


@pytest.mark.parametrize(
    ("steps", "parameters", "said"),
    [
        (ADDING, {"payee": "Flor"}, "nowhere in the steps"),
        (ADDING, {"amount": 12}, "nowhere in the steps"),
        (ADDING, {"one": "Florist", "other": "Florist"}, "could mean either"),
        (ADDING, {"payee": " "}, "is empty"),
        (ADDING, {"pay ee": "Florist"}, "cannot be a name"),
        ([], {}, "no steps"),
        (ADDING * 60, {}, "the limit is 200"),
        ([on("textbox", "API key", "type", "s3cret", is_secret=True)], {}, "never stored"),
        ([Recorded("go", f"{PAGE}?access_token=abc")], {}, "never stored"),
        ([Recorded("click", PAGE, Touched(buttons("Remove", ("A", "1"), ("A", "1"))))], {}, "but its position"),
        ([Recorded("click", PAGE, Touched(buttons("Remove", ("7", "7"))))], {"n": 7}, "two things"),
        ([on("checkbox", "Red", "check"), on("checkbox", "Big", "check")], {"flag": True}, "two things"),
    ],
)
def test_what_cannot_be_saved_says_why(steps, parameters, said):
    with pytest.raises(CannotSave, match=said):
        build("job", "", steps, parameters)


def test_a_secret_parameter_has_no_example():
    tool = build("job", "", [on("textbox", "API key", "type", "s3cret", is_secret=True)], {"key": "s3cret"})
    assert "s3cret" not in tool.model_dump_json()
    assert tool.as_page_tool().schema.secrets


def test_a_tick_box_is_set_and_a_list_gives_its_choices():
    steps = [
        on("checkbox", "Urgent"),
        on("checkbox", "Notify me", states=["checked"]),
        on("checkbox", "Public"),
        on("combobox", "Size", "select", "Large", options=["Small", "Large"]),
    ]
    tool = build("job", "", steps, {"urgent": True, "size": "Large"})
    assert [(each.action, each.text) for each in tool.steps[1:4]] == [
        ("check", "{urgent}"),
        ("uncheck", ""),
        ("check", ""),
    ]
    assert tool.input_schema()["properties"]["size"]["enum"] == ["Small", "Large"]


def test_a_row_that_no_parameter_chooses_is_that_row_even_if_it_is_the_only_one():
    target = build("job", "", [Recorded("click", PAGE, Touched(buttons("Remove", ("Rent", "9"))))], {}).steps[1].target
    assert not targets.matching(target, {}, buttons("Remove", ("Gas", "9")), ORIGIN)


def test_only_fields_that_are_alike_in_every_way_go_by_their_order():
    def fields(*said):
        return [Candidate("textbox", "Account", around=[Around("card", texts=[each])]) for each in said]

    target = build("job", "", [Recorded("type", PAGE, Touched(fields("x", "x"), 1), "Cash")], {}).steps[1].target
    later = fields("x", "x", "x")
    assert targets.matching(target, {}, later, ORIGIN)[0] is later[1]
    assert not targets.matching(target, {}, fields("Rent", "Gas"), ORIGIN)


def test_a_links_count_may_change_while_its_address_stays():
    link = Candidate("link", "Issues 3", address=f"{ORIGIN}/issues")
    target = build("job", "", [Recorded("click", PAGE, Touched([link]))], {}).steps[1].target
    later = [replace(link, name="Issues 12"), replace(link, address=f"{ORIGIN}/other")]
    assert targets.matching(target, {}, later, ORIGIN) == later[:1]


@pytest.mark.parametrize("seed", range(20))
def test_a_row_is_found_by_the_whole_cell_under_its_header(seed):
    rng = random.Random(seed)
    target = build("remove", "", REMOVING, {"payee": "Bank fee"}).steps[1].target
    names = ["Garage", "Garage roof", "garage", "A.*", "{payee}", "{*}", "Twin", "Twin", "Ab"]
    headers = rng.sample(["Payee", "Note", "Amount"], 3)
    records = [{"Payee": each, "Note": rng.choice(names), "Amount": "1"} for each in rng.sample(names, 6)]
    page = [Candidate("button", "Remove", around=[row(*map(each.get, headers), headers=headers)]) for each in records]
    for payee in names:
        wanted = [element for element, each in zip(page, records, strict=True) if each["Payee"] == payee]
        assert targets.matching(target, {"payee": payee}, page, ORIGIN) == wanted


@pytest.mark.parametrize("seed", range(20))
def test_an_argument_stays_text_in_a_url(seed):
    rng = random.Random(seed)
    tool = build(
        "job", "", [Recorded("go", f"{ORIGIN}/shelf/old%20maps?q=a+b%26c&q2=1")], {"shelf": "old maps", "q": "a b&c"}
    )
    shelf, words = ("x" + "".join(rng.choices("a/?#&=%+ .{}\\@é", k=8)) for _ in range(2))
    url = urlsplit(tool.url_of(tool.steps[0], {"shelf": shelf, "q": words}))
    assert [unquote(each) for each in url.path.split("/")] == ["", "shelf", shelf]
    assert (url.netloc, parse_qs(url.query), url.fragment) == ("books.example", {"q": [words], "q2": ["1"]}, "")
    with pytest.raises(ValueError, match="cannot be empty"):
        tool.url_of(tool.steps[0], {"shelf": "..", "q": ""})


def test_braces_that_were_typed_stay_braces():
    typed = '{"a": {b}, "c": "{{Florist}}"} {*}'
    text = build("job", "", [on("textbox", "Code", "type", typed)], {"b": "Florist"}).steps[1].text
    assert templates.filled(text, {"b": "{b}"}) == typed.replace("Florist", "{b}")


def test_a_write_goes_out_as_often_as_it_was_taught():
    contract = Contract([TaughtWrite.parse("POST /api/*/remove", ORIGIN)], [TaughtWrite.parse("POST /draft", ORIGIN)])
    assert contract.admits(post("/api/7/remove"), [post("/draft")])
    assert contract.admits(post("/draft"), [post("/draft")] * 3)
    assert not contract.admits(post("/api/8/remove"), [post("/api/7/remove")])
    others = [post("/api/7/8/remove"), post("/api/7/remove", "https://else.example"), post("/api//remove")]
    others += [Endpoint(ORIGIN, "DELETE", "/api/7/remove"), Endpoint(ORIGIN, "POST", "/api/7/remove", "Other")]
    assert not any(contract.admits(each, []) for each in others)


def test_a_number_finds_its_row_however_many_zeros_the_page_shows():
    target = build("remove", "", REMOVING, {"amount": 9}).steps[1].target
    page = buttons("Remove", ("A", "4.20"), ("B", "4.21"), ("C", "40"), ("D", "4"))
    assert [targets.matching(target, {"amount": as_text(each)}, page, ORIGIN) for each in (4.2, 4)] == [
        page[:1],
        page[3:],
    ]


def test_a_piece_of_a_cell_counts_only_in_its_own_column():
    def button(payee, note):
        cells = [f"{payee} new", note]
        slots = ["Payee: td a", "Payee: td b", "Note: td"]
        around = Around("row", cells, ["Payee", "Note"], [payee, "new", note], slots=slots)
        return Candidate("button", "Remove", around=[around])

    target = (
        build("job", "", [Recorded("click", PAGE, Touched([button("Rent", "x")]))], {"payee": "Rent"}).steps[1].target
    )
    page = [button("Gas bill", "Gas"), button("Tax", "Gas"), button("Gas", "y")]
    assert targets.matching(target, {"payee": "Gas"}, page, ORIGIN) == page[2:]


def test_a_row_inside_the_chosen_card_is_still_that_row_and_a_box_of_the_layout_is_none():
    def button(project, task, count):
        around = [row(task, "Done"), Around("card", [project]), Around("card", [count], is_lone=True)]
        return [Candidate("button", "Done", around=around)]

    steps = [Recorded("click", PAGE, Touched(button("House", "Sweep", "3 open")))]
    target = build("job", "", steps, {"project": "House"}).steps[1].target
    assert targets.matching(target, {"project": "Shed"}, button("Shed", "Sweep", "9 open"), ORIGIN)
    assert not targets.matching(target, {"project": "Shed"}, button("Shed", "Paint", "3 open"), ORIGIN)
