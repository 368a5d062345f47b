"""The pinned hosts, and how each is connected and pointed at the scripted model. Run this module to download them."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
CACHE = Path(os.environ.get("TEST_HOSTS_CACHE") or ROOT / ".hosts_cache").absolute()
NAME, KEY, PROMPT = "kiln-shop-with-32-character-name", "dummy-key", "Buy a pottery course."


@dataclass(frozen=True)
class Setup:
    home: Path
    site: str
    settings: Path
    model: str
    environment: dict[str, str]

    def write(self, name, text):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text)


@dataclass(frozen=True)
class App:
    """A host that `tabbridge install` connects."""

    name: str
    title: str
    package: str
    version: str
    start: Callable
    longest_name: int = 64
    lists_once: bool = False

    def download(self):
        installed = CACHE / "node/node_modules" / self.package / "package.json"
        if not installed.exists() or json.loads(installed.read_text())["version"] != self.version:
            quietly = ["--silent", "--no-package-lock", "--no-audit", "--no-fund", "--save-exact"]
            command = ["npm", "install", "--prefix", CACHE / "node", *quietly, f"{self.package}@{self.version}"]
            subprocess.run(command, check=True)

    def connect(self, setup):
        """The command that starts it, and its variables."""
        (program, *words), variables = self.start(setup)
        install = ["tabbridge", "install", self.name, setup.site, "--name", NAME, "--config", setup.settings]
        subprocess.run(install, env=setup.environment, check=True)
        return [CACHE / "node/node_modules/.bin" / program, *words], variables


@dataclass(frozen=True)
class Framework:
    """A library that runs the recipe under its own heading in docs/hosts.md."""

    name: str
    version: str
    requirements: tuple[str, ...]
    longest_name: int = 64
    lists_once: bool = False

    @property
    def title(self):
        return self.name

    def download(self):
        subprocess.run(["uv", "venv", "-q", "--allow-existing", "-p", sys.executable, CACHE / self.name], check=True)
        pinned = [requirement.format(self.version) for requirement in self.requirements]
        subprocess.run(
            ["uv", "pip", "install", "-q", "--compile-bytecode", "-p", CACHE / self.name, *pinned], check=True
        )

    def connect(self, setup):
        recipe = re.search(rf"### {self.name}\n.*?```python\n(.*?)```", (ROOT / "docs/hosts.md").read_text(), re.DOTALL)
        setup.write("recipe.py", recipe[1].replace("https://example.com", setup.site))
        return [CACHE / self.name / "bin/python", setup.home / "recipe.py"], {
            "OPENAI_BASE_URL": f"{setup.model}/v1",
            "OPENAI_API_KEY": KEY,
            "OPENAI_AGENTS_DISABLE_TRACING": "1",
            "TABBRIDGE_CONFIG": str(setup.settings),
        }


def _claude_code(setup):
    return ["claude", "-p", PROMPT, "--allowedTools", f"mcp__{NAME}"], {
        "ANTHROPIC_BASE_URL": setup.model,
        "ANTHROPIC_API_KEY": KEY,
        "ENABLE_TOOL_SEARCH": "false",
        "CLAUDE_CODE_MCP_STARTUP_WAIT_MS": "60000",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }


def _codex(setup):
    provider = f'name = "scripted"\nbase_url = "{setup.model}/v1"\nwire_api = "responses"\nenv_key = "MODEL_KEY"\n'
    setup.write(
        ".codex/config.toml",
        f'model = "scripted"\nmodel_provider = "scripted"\n\n[model_providers.scripted]\n{provider}',
    )
    allowed = f'mcp_servers.{NAME}.default_tools_approval_mode="approve"'
    return ["codex", "exec", "--skip-git-repo-check", "-c", allowed, PROMPT], {"MODEL_KEY": KEY}


def _gemini(setup):
    settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": False}}
    setup.write(".gemini/settings.json", json.dumps(settings))
    return ["gemini", "-m", "gemini-2.5-flash", "--allowed-tools", f"mcp_{NAME}_*", "-p", PROMPT], {
        "GOOGLE_GEMINI_BASE_URL": setup.model,
        "GEMINI_API_KEY": KEY,
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
    }


def _opencode(setup):
    options = {"baseURL": f"{setup.model}/v1", "apiKey": KEY}
    provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"model": {}}}
    setup.write(
        ".config/opencode/opencode.json", json.dumps({"model": "scripted/model", "provider": {"scripted": provider}})
    )
    off = ("MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS")
    return ["opencode", "run", PROMPT], {f"OPENCODE_DISABLE_{feature}": "1" for feature in off}


HOSTS = [
    App("claude-code", "Claude Code", "@anthropic-ai/claude-code", "2.1.358", _claude_code),
    App("codex", "Codex", "@openai/codex", "0.177.3", _codex, lists_once=True),
    App("gemini", "Gemini CLI", "@google/gemini-cli", "0.72.0", _gemini, longest_name=63),
    App("opencode", "opencode", "opencode-ai", "1.19.5", _opencode),
    Framework("openai-agents", "0.28.0", ("openai-agents=={}",)),
    Framework("pydantic-ai", "2.82.0", ("pydantic-ai-slim[openai,mcp]=={}",)),
    Framework(
        "langchain-mcp-adapters",
        "0.3.2",
        ("langchain-mcp-adapters=={}", "langchain==1.7.1", "langchain-openai==1.8.11"),
        lists_once=True,
    ),
]

if __name__ == "__main__":
    print(f"Installing any host that is missing from {CACHE}", file=sys.stderr)
    for host in HOSTS:
        host.download()
