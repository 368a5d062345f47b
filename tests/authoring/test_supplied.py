"""`doctor` and `test` tell an author what a page relies on that Chromium lacks."""

import json

import pytest

from bridge.authoring.lint import supplied
from tests.outcomes.frameworks import MODULES, javascript
from tests.support.host import run
from tests.support.site import js

FORM = "<form toolname={} tooldescription='Book a small room' toolautosubmit>{}<button>Book</button></form>"
RELIES = (
    FORM.format("titled", "<input name=who toolparamtitle=Guest>")
    + FORM.format("grouped", "<input type=radio name=bed value=1 toolparamdescription=Beds><input type=radio name=bed>")
    + FORM.format("listed", "<select id=room name=room><option>Bar</select>")
    + "<div id=root></div><script src=/react.js></script><script src=/react-dom.js></script>"
    + js("""addEventListener('toolactivated', () => {});
    navigator.modelContext.registerTool({name: 'old', description: 'Old', execute() {}});
    document.modelContext.unregisterTool('none');
    tool('ask', (_, agent) => agent.requestUserInteraction(() => 'yes'));
    tool('choose', () => Object.assign(document.createElement('input'), {type: 'file'}).click());
    const box = React.createElement('input', {type: 'checkbox', name: 'agreed', onChange() {}});
    const form = React.createElement('form', {toolname: 'react', tooldescription: 'Agree'}, box);
    ReactDOM.flushSync(() => ReactDOM.createRoot(root).render(form));
    tool('more', async () => {
      room.add(new Option('Attic'));
      const listed = await document.modelContext.getTools();
      await document.modelContext.executeTool(listed.find(each => each.name == 'old'), '{}');
    })""")
)
# It works with any draft, and needs nothing of ours.
CAREFUL = (
    FORM.format(
        "book",
        """<fieldset toolparamdescription=Beds><input type=radio name=bed value=1><input type=radio name=bed value=2></fieldset>
    <select name=room toolparamdescription=Room><option>Bar<option disabled>Attic</select>
    <input type=checkbox name=agreed toolparamdescription=Agreed>""",
    )
    + js("""for (const target of [window, document.modelContext]) target.addEventListener('toolactivated', () => {});
    (document.modelContext ?? navigator.modelContext).registerTool({name: 'ping', description: 'Ping', execute() {}})""")
)
AT_LOAD = {
    "early_api",
    "early_methods",
    "window_events",
    "user_interaction",
    "param_title",
    "group_description",
    "react_ticks",
}
IN_A_CALL = {"late_options", "text_arguments", "file_chooser"}


@pytest.fixture
def relying_page(site):
    for name in ("react", "react-dom"):
        site.page(javascript((MODULES / f"{name}/umd/{name}.production.min.js").read_bytes()), f"/{name}.js")
    return site.page(RELIES)


def told_by_doctor(home, url):
    findings = json.loads(run(home, "doctor", "--json", url).stdout)
    return [each["text"] for each in findings if "only because" in each["text"]]


def test_doctor_names_each_thing_that_a_page_or_its_frame_relies_on(home, site, relying_page):
    expected = [each.text for each in supplied.findings(AT_LOAD)]
    assert len(expected) == len(AT_LOAD)
    assert told_by_doctor(home, site.page(f"<iframe src={relying_page}></iframe>")) == expected


def test_doctor_says_nothing_of_a_page_that_needs_nothing(home, site):
    assert told_by_doctor(home, site.page(CAREFUL)) == []


def test_a_case_passes_with_a_note_for_each_thing_that_its_page_or_its_calls_rely_on(home, tmp_path, relying_page):
    calls = [{"functionName": name, "arguments": {}} for name in ("more", "choose")]
    case = {"name": "all", "messages": [{"role": "user", "type": "message", "content": "Go"}], "expectedCall": calls}
    (suite := tmp_path / "evals.json").write_text(json.dumps([case]))
    [result] = json.loads(run(home, "test", relying_page, suite, "--json").stdout)["cases"]
    assert result["status"] == "passed", result
    assert result["runs"][0]["notes"] == [
        f"Page: {each.text} {each.fix}" for each in supplied.findings(AT_LOAD | IN_A_CALL)
    ]
