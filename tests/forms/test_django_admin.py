import httpx2
import pytest

from tests.support.host import text

pytestmark = pytest.mark.anyio


def groups(admin):
    return httpx2.get(f"{admin}/groups", trust_env=False).json()


async def test_an_agent_searches_adds_and_edits_in_an_unchanged_admin_and_hears_of_a_refusal(agent, admin):
    await agent.go(f"{admin}/admin/login/")
    assert not await agent.tools()

    await agent.go(f"{admin}/enter")
    assert set(await agent.tools()) == {"form_logout", "form_search", "form_changelist"}
    found = await agent.call("form_search", {"q": "edit"})
    assert not found.is_error and "Editors" in text(found) and "Readers" not in text(found), text(found)
    assert not agent.asked

    await agent.go(f"{admin}/admin/auth/group/add/")
    fields = (await agent.tools())["form_group"].input_schema["properties"]
    assert set(fields) == {"name", "permissions", "button"}
    assert (await agent.call("form_group", {"name": "Unwanted", "permissions": ["3"], "button": "Save"})).is_error
    agent.answer = "accept"
    added = await agent.call(
        "form_group", {"name": "Cooks", "permissions": ["1"], "button": "Save and continue editing"}
    )
    assert not added.is_error and "was added successfully" in text(added), text(added)
    assert "Save and continue editing" in agent.asked[-1] and "Can add log entry" in agent.asked[-1]

    renamed = await agent.call("form_group", {"name": "Chefs", "button": "Save and add another"})
    assert not renamed.is_error, text(renamed)
    for _ in range(2):
        refused = await agent.call("form_group", {"name": "Editors", "button": "Save"})
        assert refused.is_error and "already exists" in text(refused) and "-> 200" in text(refused), text(refused)
        assert "may have happened" not in text(refused) and "Field error: name: Group with this" in text(refused)
    assert groups(admin) == {"Editors": [], "Readers": [], "Chefs": ["1"]}
