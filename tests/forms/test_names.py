from bridge.approvals.policy import Policy
from bridge.catalog.catalog import Catalog, Offer
from bridge.catalog.names import Namer
from bridge.catalog.tools import PageTool

ORIGIN = "https://wiki.example"


def test_a_form_gives_its_name_up_to_a_tool_that_another_frame_registers_later():
    namer, policy = Namer(48), Policy(frozenset({ORIGIN}))
    form = Offer(PageTool("form_note", "", ORIGIN, source="form"), "", ORIGIN, "top")
    own = Offer(PageTool("form_note", "", ORIGIN), "", ORIGIN, "frame")
    assert list(Catalog.build([form], namer, policy).entries) == ["form_note"]
    entries = Catalog.build([form, own], namer, policy).entries
    assert {name: entry.offer for name, entry in entries.items()} == {"form_note": own, "form_note_form": form}
