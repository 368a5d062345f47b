import json
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import version

import pytest

from bridge import __version__
from bridge.browser.launch.flags import NO_UPDATES
from tests.support.bundle import ROOT, bundle_command
from tests.support.host import over_stdio
from tests.support.site import js

MCPB = shutil.which("mcpb", path=ROOT / "node_modules/.bin")


@pytest.mark.skipif(MCPB is None, reason="needs `npm ci`")
def test_the_bundle_passes_its_validator_and_holds_a_tabbridge_that_runs(tmp_path):
    bundle, unpacked = tmp_path / "tabbridge.mcpb", tmp_path / "unpacked"
    subprocess.run([sys.executable, ROOT / "mcpb/build.py", bundle], check=True)
    subprocess.run([MCPB, "unpack", bundle, unpacked], check=True)
    subprocess.run([MCPB, "validate", unpacked / "manifest.json"], check=True)

    manifest = json.loads((unpacked / "manifest.json").read_bytes())
    assert manifest["version"] == __version__
    assert (unpacked / manifest["server"]["entry_point"]).is_file()
    # With it, Claude Desktop looks for a system Python, though uv brings its own.
    assert "runtimes" not in manifest["compatibility"]
    project = tomllib.loads((unpacked / "pyproject.toml").read_text("utf-8"))
    assert "dependency-groups" not in project
    pins = project["tool"]["uv"]["constraint-dependencies"]
    assert f"mcp=={version('mcp')}" in pins and any(re.fullmatch("pywin32==.* ; .*win32.*", pin) for pin in pins)
    # -S leaves out site-packages, so only the unpacked copy can answer.
    output = subprocess.check_output([sys.executable, "-S", "-m", "bridge", "--version"], cwd=unpacked, text=True)
    assert output.strip() == f"tabbridge {__version__}"


@pytest.mark.anyio
@pytest.mark.parametrize("user_config", [{}, {"url": ""}])
async def test_with_the_website_left_blank_any_site_can_be_opened(home, site, user_config):
    words, env = bundle_command(**user_config)
    async with over_stdio(home, *words, person=True, TABBRIDGE_BROWSER_ARGS=",".join(NO_UPDATES), **env) as host:
        host.answer = "accept"
        await host.call("webmcp_open", {"url": site.page(js("tool('ping', () => 'pong')"))})
        assert [name for name in await host.tools() if name.endswith("ping")]
        assert "webmcp_act" in await host.listed()


@pytest.mark.anyio
async def test_with_a_website_only_that_one_opens(home, site):
    words, env = bundle_command(url=site.page(js("tool('ping', () => 'pong')")) + "?at=1,2")
    async with over_stdio(home, *words, **env) as host:
        assert "webmcp_open" not in await host.listed()
        assert list(await host.tools()) == ["ping"]
