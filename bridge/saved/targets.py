"""Describing an element so that it is found on another day and among other rows, and finding it again."""

import re
from collections.abc import Iterator, Sequence

from bridge.base.values import dumps, shorten
from bridge.saved import contract, templates
from bridge.saved.examples import Examples
from bridge.saved.recording import Around, Candidate, CannotSave, Touched
from bridge.saved.templates import Texts
from bridge.saved.tool import Target, Within

FIELDS = ("textbox", "searchbox", "combobox", "spinbutton")
_RECORDS = ("row", "card")
_CELLS = ("cell", "gridcell", "columnheader", "rowheader")
_NUMBER_OR_BLANK = re.compile(r"\{[^{}]*\}|(?<![^\W_])\d+(?:[.,]\d+)*(?![^\W_])")


# Finding


def matching(target: Target, texts: Texts, candidates: Sequence[Candidate], origin: str) -> list[Candidate]:
    """Links that lead to the same place count as one."""
    found = [each for each in candidates if _fits(target, texts, each, origin)]
    # With no header or class, a slot is only a position. Columns may have moved, so it may not settle a choice.
    if found and any(_is_a_position(slot) for each in target.within for slot in each.slots):
        anywhere = tuple(each.model_copy(update={"slots": {}}) for each in target.within)
        return matching(target.model_copy(update={"within": anywhere}), texts, candidates, origin)
    if target.field:
        return found[target.field - 1 : target.field] if target.role in FIELDS and _are_alike(found) else []
    return found[:1] if found and found[0].address and len({each.address for each in found}) == 1 else found


def holds(within: Within, texts: Texts, around: Around) -> bool:
    def is_among(template: str, shown: Sequence[str]) -> bool:
        return any(templates.fits(template, texts, each) for each in shown)

    def under(header: str) -> list[str]:
        return [cell for each, cell in zip(around.headers, around.cells, strict=False) if same_header(each, header)]

    return (
        around.kind == within.kind
        and all(is_among(each, under(header)) for header, each in within.columns.items())
        and all(is_among(each, around.cells) for each in within.cells)
        and all(is_among(each, [*around.texts, *around.values]) for each in within.texts)
        and all(
            templates.fits(within.slots[slot], texts, shown)
            for slot, shown in zip(around.slots, around.texts, strict=False)
            if slot in within.slots
        )
    )


def same_header(one: str, other: str) -> bool:
    """The arrow of a sorted column does not count."""
    return one == other or ("".join(filter(str.isalnum, one)) or one) == "".join(filter(str.isalnum, other))


def _fits(target: Target, texts: Texts, element: Candidate, origin: str) -> bool:
    return (
        element.role == target.role
        and contract.frame_fits(target.frame, element.frame, origin)
        and (target.name is None or templates.fits(target.name, texts, element.name))
        and (not target.text or any(templates.fits(target.text, texts, each) for each in element.texts))
        and (not target.column or same_header(target.column, element.column))
        and (not target.leads_to or target.leads_to == templates.literal(element.address.removeprefix(origin)))
        and all(any(holds(within, texts, each) for each in element.around) for within in target.within)
    )


def _is_a_position(slot: str) -> bool:
    return bool(re.fullmatch(r"(\d+: )?((td|div|span|p) ?)*(\(\d+\))?", slot))


def _are_alike(fields: Sequence[Candidate]) -> bool:
    """Fields in rows that say different things belong to different records."""
    said = {tuple(tuple(each.texts) for each in field.around if each.kind in _RECORDS) for field in fields}
    return len(said - {()}) <= 1


# Describing


def describe(touched: Touched, examples: Examples, origin: str, chosen: Sequence[str] = ()) -> Target:
    """The first description that fits no other element. `chosen` is as in `message`. Raises CannotSave."""
    element = touched.element
    for target in _descriptions(touched, examples, origin, chosen):
        found = matching(target, examples.texts, touched.alike, origin)
        if len(found) == 1 and (found[0] is element or (element.address and found[0].address == element.address)):
            return target
    raise CannotSave(
        f"nothing but its position tells the {element.role} {dumps(shorten(element.name, 100))} from another like it. "
        "Use an element or a row that is the only one with its text, or go to the page by its URL"
    )


def message(text: str, examples: Examples, chosen: Sequence[str]) -> str:
    """A dialog's words as a template. It may quote the rows that were `chosen`, and numbers may change."""
    template = examples.in_page(text)
    for each in sorted(chosen, key=len, reverse=True):
        # A button's word, which the dialog repeats, is what tells it from another dialog.
        if len(each) > 1 and not templates.names_in(examples.in_page(each)):
            quoted = rf"(\{{[^{{}}]*\}})|(?<!\w){re.escape(templates.literal(each))}(?!\w)"
            template = re.sub(quoted, lambda found: found[1] or templates.ANYTHING, template)
    return _with_any_numbers(template)


def record_texts(touched: Touched) -> list[str]:
    """What the element's row says of its record, without what the other rows say too."""
    own, *others = (
        next((each.texts for each in element.around if each.kind in _RECORDS), ())
        for element in (touched.element, *(each for each in touched.alike if each is not touched.element))
    )
    return [each for each in own if each != touched.element.name and not (others and all(each in o for o in others))]


def _descriptions(touched: Touched, examples: Examples, origin: str, chosen: Sequence[str]) -> Iterator[Target]:
    element = touched.element
    by_parameter = [found for each in element.around if (found := _by_parameter(each, touched, examples))]
    is_in_chosen_row = any(each.kind in _RECORDS for each in by_parameter)
    names = list(_names(element, examples, origin, is_in_chosen_row=is_in_chosen_row))
    is_chosen_by_name = any(templates.names_in(each) for each in names[0].templates())

    dialogs = [_dialog(each, examples, chosen) for each in element.around if each.kind == "dialog"][:1]
    records = [each for each in element.around if each.kind in _RECORDS and not each.is_lone]
    # A row that no parameter chooses is known by all that it says, even if it is the only one today.
    unchosen = [each for each in records[:1] if not (is_chosen_by_name or _by_parameter(each, touched, examples))]
    fixed = [_by_content(each, touched, examples) for each in unchosen]
    within = [*by_parameter, *(each for each in fixed if each.cells or each.texts), *dialogs]
    further = [
        Within(kind=each.kind, cells=tuple(examples.in_page(cell) for cell in each.cells if cell))
        for each in element.around
        if each.kind != "dialog" and any(each.cells) and not _by_parameter(each, touched, examples)
    ]
    further.sort(key=lambda each: each.kind in _RECORDS)
    for more in ([], *([each] for each in further), further):
        for named in names:
            yield named.model_copy(update={"within": (*within, *more)})
    if element.role in FIELDS:
        target = names[-1].model_copy(update={"within": tuple(dialogs)})
        alike = matching(target, examples.texts, touched.alike, origin)
        yield from (target.model_copy(update={"field": n}) for n, each in enumerate(alike, 1) if each is element)


def _names(element: Candidate, examples: Examples, origin: str, *, is_in_chosen_row: bool) -> Iterator[Target]:
    """The most lasting first."""
    frame = contract.frame_pattern(element.frame, origin, examples.texts.values())
    base = Target(role=element.role, frame=frame)
    name = examples.in_page(element.name)
    if element.role in FIELDS and templates.only_name(name):  # Somebody has typed "Title" into the field Title.
        name = templates.literal(element.name)
    piece = next((found for each in element.texts if (found := examples.whole(each))), "")
    if piece and not templates.only_name(name):
        yield base.model_copy(update={"text": templates.blank(piece)})
    if is_in_chosen_row and element.role in _CELLS and element.column and not templates.names_in(name):
        yield base.model_copy(update={"column": element.column})
    if (counted := _with_any_numbers(name)) != name:
        address = element.address.removeprefix(origin)
        if is_in_chosen_row:
            yield base.model_copy(update={"name": counted})
        elif address and not templates.names_in(name + examples.in_url(address)):
            yield base.model_copy(update={"name": counted, "leads_to": templates.literal(address)})
    yield base.model_copy(update={"name": name})
    if element.column:
        yield base.model_copy(update={"name": name, "column": element.column})


def _with_any_numbers(template: str) -> str:
    return _NUMBER_OR_BLANK.sub(lambda found: found[0] if found[0][0] == "{" else templates.NUMBER, template)


def _by_parameter(around: Around, touched: Touched, examples: Examples) -> Within | None:
    """Each parameter is bound to a whole cell, or else to a whole piece of text, or else to a part of one."""
    if around.kind == "dialog":
        return None
    is_record = around.kind in _RECORDS
    # In a form, a field holds the example only because an earlier step has typed it.
    values = around.values if around.kind == "row" and touched.element.role not in FIELDS else ()
    pieces = [examples.in_page(each) for each in (*around.texts, *values)]
    columns: dict[str, str] = {}
    cells: list[str] = []
    texts: list[str] = []
    for name in examples.texts:
        places = [n for n, cell in enumerate(around.cells) if examples.whole(cell) == name]
        headers = [around.headers[n] for n in places if around.headers and around.headers[n]]
        if len(headers) > 1:
            raise CannotSave(
                f"the example of {name}, {examples.shown(name)}, could mean two things: its row has it under "
                f"{dumps(headers[0])} and under {dumps(headers[1])}. Do the job on a row where they differ"
            )
        having = [each for each in pieces if name in templates.names_in(each)]
        if headers:
            columns[headers[0]] = templates.blank(name)
        elif places:
            cells.append(templates.blank(name))
        elif having and (is_record or templates.blank(name) in having):
            texts.append(min(having, key=len))
    # A part of a text is a weaker sign than a whole one, and may be there by chance.
    if columns or cells or any(map(templates.only_name, texts)):
        texts = [each for each in texts if templates.only_name(each) or len(touched.alike) > 1]
    slots = {slot: text for slot, text in zip(around.slots, pieces, strict=False) if text in (*cells, *texts)}
    found = Within(
        kind=around.kind, columns=columns, cells=tuple(cells), texts=tuple(dict.fromkeys(texts)), slots=slots
    )
    return found if columns or cells or texts else None


def _by_content(around: Around, touched: Touched, examples: Examples) -> Within:
    """A card with the page's only such element is known by its title."""
    name = touched.element.name
    cells = [templates.literal(each) for each in around.cells if each and each != name]
    if around.kind == "card" and len(touched.alike) == 1:
        return Within(kind="card", cells=tuple(cells[:1]) if touched.element.role not in FIELDS else ())
    values = () if touched.element.role in FIELDS else tuple(map(examples.in_page, around.values))
    return Within(kind=around.kind, cells=tuple(cells), texts=() if cells and around.kind == "card" else values)


def _dialog(around: Around, examples: Examples, chosen: Sequence[str]) -> Within:
    """It is known by its first words."""
    title = next((each for each in around.texts if sum(map(str.isalpha, each)) > 1), "")
    return Within(kind="dialog", texts=(message(title, examples, chosen),) if title else ())
