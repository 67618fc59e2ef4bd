"""Everything that a program can see of the product, as JSON. `record.py` stores it, and the tests compare with it."""

import inspect
import json
import re
import subprocess
from dataclasses import MISSING, fields
from importlib import import_module

import click
from lsprotocol import types

from support import ROOT, workdoc
from support.editor import running_editor, until

# What a person reads may be reworded, so only its presence is recorded.
_WORDING = ("message", "text")


def without_wording(value):
    if isinstance(value, dict):
        return {key: "…" if key in _WORDING else without_wording(item) for key, item in value.items()}
    return [without_wording(item) for item in value] if isinstance(value, list) else value


def _names(names):
    """A set, in the form that lets a later release add to it."""
    return dict.fromkeys(sorted(names), True)


def command_line():
    group = import_module("workdoc_lsp.cli.main").workdoc
    context = click.Context(group)
    commands = {name: group.get_command(context, name) for name in group.list_commands(context)}
    return {
        name: {
            "arguments": [[each.nargs, each.required] for each in command.params if isinstance(each, click.Argument)],
            "options": {
                flag: {"is_flag": each.is_flag, "choices": _names(getattr(each.type, "choices", ()))}
                for each in command.params
                if isinstance(each, click.Option)
                for flag in each.opts
            },
        }
        for name, command in commands.items()
    }


def settings():
    user = import_module("workdoc_lsp.workspace.settings").AgentSettings
    project = import_module("workdoc_lsp.workspace.project").Project
    return {
        "user": {each.name: json.dumps(each.default) for each in fields(user)},
        "project": {
            each.metadata["key"]: None if each.default is MISSING else json.dumps(each.default)
            for each in fields(project)
            if each.metadata
        },
        "rules": {code: rule.severity for code, rule in import_module("workdoc_lsp.rules.engine").RULES.items()},
    }


def operations():
    variants = import_module("workdoc_lsp.agent.schema").pass_schema()["properties"]["operations"]["items"]["anyOf"]
    return {
        variant["properties"]["op"]["enum"][0]: {"fields": _names(variant["properties"]), "needs": variant["required"]}
        for variant in variants
    }


def _command_of(key):
    return key["args"]["commands"][-1]["command"] if key["command"] == "runCommands" else key["command"]


def editors():
    offered = json.loads((ROOT / "editors/vscode/package.json").read_text("utf-8"))["contributes"]
    plugs = re.findall(r"^  (\w+) = \{", (ROOT / "editors/nvim/lua/workdoc/mappings.lua").read_text("utf-8"), re.M)
    return {
        "vscode": {
            "commands": _names(each["command"] for each in offered["commands"]),
            "keys": {each["key"]: _command_of(each) for each in offered["keybindings"]},
            "settings": _names(offered["configuration"]["properties"]),
        },
        "neovim": _names(plugs),
    }


def python_name(module, name):
    """How it is called, and the attributes that it has."""
    value = getattr(import_module(module), name)
    described = {}
    if inspect.isfunction(value):
        parameters = inspect.signature(value).parameters.values()
        described["needs"] = [each.name for each in parameters if each.default is each.empty]
        described["takes"] = {
            each.name: None if each.kind is each.KEYWORD_ONLY else place for place, each in enumerate(parameters)
        }
    elif inspect.isclass(value):
        attributes = {*vars(value), *getattr(value, "__annotations__", ())}
        described["has"] = _names(each for each in attributes if not each.startswith("_"))
    return described


def run(line, folder, stdin=""):
    done = workdoc(*line, cwd=folder, stdin=stdin)
    assert "Traceback" not in done.stderr
    return done


def as_json(line, folder):
    done = run([*line, "--format", "json"], folder)
    return {"exit": done.returncode, "json": without_wording(json.loads(done.stdout))}


def reading(folder, name):
    """What the commands that only read make of a plan."""
    gates = {flag: run(["gate", name, *flag.split()], folder) for flag in ("", "--done")}
    annotations = run(["check", name, "--format", "github"], folder).stdout
    return {
        "status": as_json(["status", name], folder),
        "check": as_json(["check", name], folder),
        "show": as_json(["show", name], folder),
        "annotations": re.findall(r"^(::.*?)::", annotations, re.M),
        "gate": {flag: [done.returncode, done.stdout.partition("\n")[0]] for flag, done in gates.items()},
    }


def start_repository(folder):
    for line in ("init -q", "config user.name Tester", "config user.email tester@example.com"):
        subprocess.run(["git", *line.split()], cwd=folder, check=True)
    (folder / "app.py").write_text("print('hello')\n")
    (folder / "tokens.py").write_text("")
    subprocess.run(["git", "add", "app.py", "tokens.py"], cwd=folder, check=True)
    subprocess.run(["git", "commit", "-qm", "Start"], cwd=folder, check=True)


def played(script, folder):
    """Plays one of `scripts.py`. Gives each command's exit code, and the states that it left."""
    start_repository(folder)
    name, results = script.path, []
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    if script.text:
        (folder / name).write_text(script.text, "utf-8")
    for line, stdin in script.commands:
        code = run([name if word == "FILE" else word for word in line], folder, stdin).returncode
        [plan] = json.loads(run(["status", name, "--format", "json"], folder).stdout)
        states = [f"{each['number']} {each['state']} {each.get('choice')}" for each in plan["forks"] + plan["steps"]]
        results.append({"command": " ".join(line), "exit": code, "leaves": ", ".join(states)})
    return results


def hook_reply(folder, plan):
    event = {"hook_event_name": "PreToolUse", "tool_name": "ExitPlanMode", "tool_input": {"plan": plan}}
    done = run(["hook"], folder, json.dumps(event))
    reply = json.loads(done.stdout or "{}").get("hookSpecificOutput", {})
    return {"exit": done.returncode, **reply, "permissionDecisionReason": bool(reply.get("permissionDecisionReason"))}


def _plain(value, folder):
    """pygls hands over what it has no type for as named tuples."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(item, folder) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item, folder) for item in value]
    return value.replace(folder.as_uri(), "ROOT") if isinstance(value, str) else value


async def language_server(folder, plan):
    """Every command, the request and the notifications, on one plan."""
    (folder / ".git").mkdir()
    heard = {}
    async with running_editor(folder, options={"notifications": True}) as editor:
        for method in ("workdoc/planState", "workdoc/plansChanged", "workdoc/save"):
            editor.client.feature(method)(lambda params, method=method: heard.setdefault(method, params) and None)
        buffer = editor.open("a.workdoc.md", plan)
        await until(lambda: "workdoc/planState" in heard)
        in_fork = {"line": buffer.at("### ❗ 3.").line, "character": 0}
        lenses = await editor.client.text_document_code_lens_async(types.CodeLensParams(buffer.id))
        seen = {
            "commands": _names(editor.server.capabilities.execute_command_provider.commands),
            "lenses": _names(f"{each.command.command} {each.command.arguments[0].get('action')}" for each in lenses),
            "plans": await editor.client.protocol.send_request_async("workdoc/plans", {}),
            "nextInput": await buffer.command("workdoc.nextInput", position={"line": 0, "character": 0}),
            "previousInput": await buffer.command("workdoc.previousInput", all=True, position=in_fork),
            "listActions": _names(a["action"] for a in await buffer.command("workdoc.listActions", position=in_fork)),
            "card": _names(await buffer.command("workdoc.card")),
            "lastPass before one": await buffer.command("workdoc.lastPass"),
            "agentPass": await buffer.command("workdoc.agentPass"),
            "lastPass": _names(await buffer.command("workdoc.lastPass")),
            "cancelPass": await buffer.command("workdoc.cancelPass"),
            "act": await buffer.command("workdoc.act", position={"line": buffer.at("❗ 3.").line}, action="choose B"),
            "act, refused": await buffer.command("workdoc.act", position={"line": 0}, action="accept"),
            "newPlan": await editor.command("workdoc.newPlan", {"uri": folder.as_uri(), "task": "Cache prices"}),
        }
        await until(lambda: len(heard) == 3)
    return without_wording(_plain(seen | heard, folder))
