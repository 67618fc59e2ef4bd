"""Makes the plug-in from the skill and the hooks that `workdoc init` writes, so that the two cannot differ."""

import hashlib
import json

from support import ROOT
from workdoc_lsp import __version__
from workdoc_lsp.agents.adapters import ADAPTERS
from workdoc_lsp.agents.hook_lines import HookLine
from workdoc_lsp.agents.setup import hook_group

DESCRIPTION = "Settle a plan with your agent in one Markdown file, and hold it to what you approved."
MISSING = "The workdoc plug-in does nothing until the workdoc program is installed."


def as_json(value):
    return json.dumps(value, indent=2) + "\n"


def hooks(agent):
    events = {}
    for hook in agent.hooks:
        line = HookLine(
            "plug-in", hook.arguments, MISSING if hook.event == "SessionStart" and not hook.arguments else ""
        )
        events.setdefault(hook.event, []).append(hook_group(agent, hook, line))
    return as_json({"hooks": events})


def plugin_files():
    names = {agent: f"hooks/{agent.name.lower().replace(' ', '-')}.json" for agent in ADAPTERS if agent.plugin_folder}
    files = {name: hooks(agent) for agent, name in names.items()}
    files["skills/workdoc/SKILL.md"] = (ROOT / "lsp/workdoc_lsp/agents/SKILL.md").read_text("utf-8")
    # An agent updates its copy only when the version changes.
    version = f"{__version__}+{hashlib.sha256(as_json(files).encode()).hexdigest()[:8]}"
    about = {"name": "workdoc", "description": DESCRIPTION}
    for agent, name in names.items():
        manifest = {**about, "version": version, "author": {"name": "workdoc"}, "hooks": f"./{name}"}
        files[f"{agent.plugin_folder}/plugin.json"] = as_json(manifest)
    # Codex reads Claude Code's marketplace file too.
    marketplace = {**about, "owner": {"name": "workdoc"}, "plugins": [{**about, "source": "./plugin"}]}
    return {ROOT / ".claude-plugin/marketplace.json": as_json(marketplace)} | {
        ROOT / "plugin" / name: text for name, text in files.items()
    }
