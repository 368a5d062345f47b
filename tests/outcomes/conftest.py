import pytest

from tests.outcomes.recording_site import Ledger


@pytest.fixture
def ledger(site):
    """A corner of the site that takes whatever is posted to `save`."""
    ledger = Ledger(site)
    ledger.receive("save", lambda request, _: request.reply("<h1>Saved</h1>"))
    return ledger
