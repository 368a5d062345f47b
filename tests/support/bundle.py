"""How a host starts the bundle, as the MCPB library works it out."""

import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
_SCRIPT = """
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";
const [manifest, userConfig] = process.argv.slice(1).map((text) => JSON.parse(text));
const options = { manifest, userConfig, extensionPath: "/bundle", systemDirs: {}, pathSeparator: "/" };
console.log(JSON.stringify(await getMcpConfigForManifest(options)));
"""


def bundle_command(**user_config):
    """The words after `tabbridge`, and the variables."""
    manifest = (ROOT / "mcpb/manifest.json").read_text("utf-8")
    command = ["node", "--input-type=module", "-e", _SCRIPT, manifest, json.dumps(user_config)]
    config = json.loads(subprocess.check_output(command, cwd=ROOT))
    return config["args"][config["args"].index("serve") :], config["env"]
