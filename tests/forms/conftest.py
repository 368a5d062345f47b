import pytest

from tests.forms.admin import running_admin
from tests.support.host import over_stdio


@pytest.fixture(scope="package")
def admin(tmp_path_factory):
    with running_admin(tmp_path_factory.mktemp("admin")) as url:
        yield url


@pytest.fixture(scope="package")
def audit_log(tmp_path_factory):
    return tmp_path_factory.mktemp("audit") / "audit.jsonl"


@pytest.fixture(scope="package")
def uploads(tmp_path_factory):
    folder = tmp_path_factory.mktemp("uploads")
    (folder / "a.txt").write_text("A portrait")
    return folder


@pytest.fixture(scope="package")
async def forms_bridge(shared_site, admin, audit_log, uploads, tmp_path_factory):
    words = ["serve", shared_site.url, "--forms", "--allow-origin", admin, "--audit-log", audit_log]
    words += ["--upload-dir", uploads]
    config = 'waive_tools = ["form_waived"]\napprove_tools = ["form_guarded"]'
    async with over_stdio(tmp_path_factory.mktemp("home"), *words, person=True, config=config) as host:
        yield host


@pytest.fixture
def agent(forms_bridge):
    """A host whose bridge has `--forms`."""
    forms_bridge.answer, forms_bridge.asked = "decline", []
    return forms_bridge
