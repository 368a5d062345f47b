import os

import pytest


@pytest.fixture(scope="module", autouse=True)
def own_home(tmp_path_factory):
    """These tests run the bridge in this very process."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("TABBRIDGE_")]:
            patch.delenv(name)
        patch.setenv("TABBRIDGE_HOME", str(home := tmp_path_factory.mktemp("home")))
        yield home
