import shutil
import tomllib
from pathlib import Path

import pytest

from bridge.base.errors import UsageError
from bridge.config.settings import load
from bridge.config.tokens import Credentials

EXAMPLE = Path(__file__).parents[2] / "configs" / "team.toml"
OAUTH = 'oauth = { issuer = "https://id.example", jwks_url = "https://id.example/keys" }\n'


def test_the_team_example_loads_with_its_tokens_beside_it(tmp_path):
    (tmp_path / "secrets").mkdir()
    for name in ("research", "purchasing", "operator"):
        (tmp_path / "secrets" / name).write_text(f"token-of-{name}\n")
    credentials = Credentials.of(load({"config": shutil.copy(EXAMPLE, tmp_path), "host": "0.0.0.0"}, {}))
    assert credentials.agents == {"token-of-research": "research", "token-of-purchasing": "purchasing"}
    assert credentials.operators == {"token-of-operator": "ops"}


@pytest.mark.parametrize(
    ("config", "complaint"),
    [
        ('principals = { a.token = "x", b.token = "x" }', "a and b have the same token"),
        ('principals.a.token = "x"\noperators.ops.token = "x"', "a and ops have the same token"),
        ('principals = { a.token = "x", A.token = "y" }', "differ only in case"),
        ("principals.a = {}", "nobody can be the principal a"),
        ('token = "x"\nprincipals.a.token = "y"', "remove the top-level one"),
        ('transport = "stdio"\nprincipals.a.token = "x"', "need --transport http"),
        ('principals.a.subjects = ["s"]', "go together"),
        (OAUTH + 'principals.a.subjects = ["s"]', "needs public_url"),
        (OAUTH + 'principals = { a.subjects = ["s"], b.subjects = ["s"] }', "belongs to two principals"),
        ('host = "0.0.0.0"\ntoken = "x"\nconsole = true', "needs TABBRIDGE_CONSOLE_TOKEN"),
    ],
)
def test_settings_that_leave_it_unclear_who_is_calling_are_refused(config, complaint):
    with pytest.raises(UsageError, match=complaint):
        Credentials.of(load({"transport": "http"} | tomllib.loads(config), {}))
