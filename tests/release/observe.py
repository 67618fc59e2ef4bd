"""What a user can see of the product, as JSON. `record.py` stores it, and the tests compare with it.

It is seen from outside, so that this runs on every release, wherever that keeps its modules.
"""

import json
import os
import re
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from lsprotocol import types

from release.scripts import SCRIPTS, Typed
from support import ROOT, WORKDOC, claude_session, fork, workdoc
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


def command_line(folder):
    """Each command's arguments and options, from `--help`."""
    listing = run(["--help"], folder).stdout.partition("Commands:\n")[2].partition("\n\n")[0]
    commands = {}
    for name in re.findall(r"^  (\w+)", listing, re.M):
        usage, _, rest = run([name, "--help"], folder).stdout.partition("\n\n")
        words = usage.partition("[OPTIONS]")[2].split()
        options = re.findall(r"^  (--[\w-]+)(?: (\S+))?", rest.partition("Options:\n")[2], re.M)
        commands[name] = {
            # The names of arguments are wording. Their brackets, dots and choices are not.
            "arguments": [re.sub("[A-Z]+", "X", word) for word in words],
            "options": {flag: {"is_flag": not value, "choices": _choices(value)} for flag, value in options},
        }
    return commands


def _choices(value):
    return _names(value[1:-1].split("|") if value.startswith("[") else ())


def settings(folder):
    """The defaults that `doctor` shows, and each rule's severity from the page that `make docs` writes."""
    defaults = re.findall(r"^  ([\w.-]+) +(.*?) +default$", run(["doctor"], folder).stdout, re.M)
    rules = re.findall(r"^\| `([\w-]+)` \| (\w+) \|", (ROOT / "docs/rules.md").read_text("utf-8"), re.M)
    return {"defaults": dict(defaults), "rules": dict(rules)}


def _request_to_a_model(folder):
    """What a pass sends, caught by a stand-in for the API that then refuses it."""
    requests = []

    class Refusing(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response_only(400)
            self.end_headers()

    (folder / "a.workdoc.md").write_text(fork(1, "Slowly"), "utf-8")
    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        api = {"ANTHROPIC_BASE_URL": f"http://127.0.0.1:{server.server_port}", "ANTHROPIC_API_KEY": "not-a-key"}
        command = [WORKDOC, "pass", "a.workdoc.md", "--backend", "anthropic"]
        subprocess.run(command, cwd=folder, env=os.environ | api, capture_output=True, timeout=120)
        server.shutdown()
    return requests[0]


def _fields(schema):
    return {"fields": _names(schema["properties"]), "needs": schema.get("required", [])}


def operations(folder):
    [tool] = [each for each in _request_to_a_model(folder)["tools"] if each["name"] == "submit_pass"]
    variants = tool["input_schema"]["properties"]["operations"]["items"]["anyOf"]
    return {variant["properties"]["op"]["enum"][0]: _fields(variant) for variant in variants}


def _command_of(key):
    last = key["args"]["commands"][-1] if key["command"] == "runCommands" else key
    return last if isinstance(last, str) else last["command"]


def editors(_folder):
    offered = json.loads((ROOT / "editors/vscode/package.json").read_text("utf-8"))["contributes"]
    mappings = (ROOT / "editors/nvim/lua/workdoc/mappings.lua").read_text("utf-8")
    plugs = re.findall(r'^  (?:\[")?([\w-]+)(?:"\])? = \{(?: key = "(\w+)")?', mappings, re.M)
    return {
        "vscode commands": _names(each["command"] for each in offered["commands"]),
        "vscode keys": _names(f"{each['key']}: {_command_of(each)}" for each in offered["keybindings"]),
        "vscode settings": _names(offered["configuration"]["properties"]),
        "neovim commands": _names(name for name, _ in plugs),
        "neovim keys": {key: name for name, key in plugs if key},
    }


INTERFACES = (command_line, settings, operations, editors)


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


def place_stored(release, name, folder):
    """Puts a stored plan where its tool would keep it."""
    path = folder / SCRIPTS[name].path
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(release / "plans" / f"{name}.txt", path)
    return SCRIPTS[name].path


def stored_reading(release, name, folder):
    if SCRIPTS[name].is_read_in_repository:
        start_repository(folder)
    else:
        (folder / ".workdoc.toml").touch()
        (folder / "app.py").touch()
    return reading(folder, place_stored(release, name, folder))


def start_repository(folder):
    """Its commit is always the same one, so a stored approval can name it."""
    dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2020-01-02T03:04:05Z")
    (folder / "app.py").write_bytes(b"print('hello')\n")
    (folder / "tokens.py").touch()
    who = ("config user.name Tester", "config user.email tester@example.com")
    for line in ("init -q", *who, "add app.py tokens.py", "commit -qm Start"):
        subprocess.run(["git", *line.split()], cwd=folder, env=os.environ | dates, check=True)


def played(script, folder):
    """Plays one of `scripts.py`. Gives each command's exit code, and the states that it left."""
    start_repository(folder)
    path, results, names = folder / script.path, [], {"FILE": script.path}
    path.parent.mkdir(parents=True, exist_ok=True)
    if script.text:
        path.write_text(script.text, "utf-8")
    for line, stdin in script.commands:
        if isinstance(line, Typed):
            path.write_text(line.into(path.read_text("utf-8")), "utf-8")
            result = {"typed": line.new}
        else:
            for placeholder, name in names.items():
                stdin = stdin.replace(placeholder, name)
            done = run([names.get(word, word) for word in line], folder, stdin)
            result = {"command": " ".join(line), "exit": done.returncode}
            if line[-2:] == ["--format", "json"]:
                result["json"] = without_wording(json.loads(done.stdout))
        [plan] = json.loads(run(["status", script.path, "--format", "json"], folder).stdout)
        states = [f"{each['number']} {each['state']} {each.get('choice')}" for each in plan["forks"] + plan["steps"]]
        comments = plan.get("comments", [])
        result |= {"leaves": ", ".join(states), "verdict": plan.get("verdict")}
        results.append(result | {"comments": [each["state"] for each in comments]})
        if comments:
            names["LAST_COMMENT"] = comments[-1]["ref"]
        if plan["forks"]:
            names["FIRST_QUESTION"] = plan["forks"][0]["ref"]
    return results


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


async def review_in_the_server(folder, plan):
    """What format 2 added: comments, verdicts, the page, and the notifications for a client with prompts."""
    start_repository(folder)
    heard = {}
    async with running_editor(folder, options={"notifications": True, "prompts": True}) as editor:
        for name in ("planState", "plansChanged", "save", "reload", "notice", "askWhy"):
            editor.client.feature(f"workdoc/{name}")(lambda params, name=name: heard.setdefault(name, params) and None)
        buffer = editor.open("a.workdoc.md", plan)
        await until(lambda: "planState" in heard)
        in_fork = {"line": buffer.at("### ❗ 3.").line, "character": 0}
        seen = {
            "judged before a verdict": await buffer.command("workdoc.judged"),
            "page": _names(await buffer.command("workdoc.page", git=False)),
            "say": await buffer.command("workdoc.act", position=in_fork, action="say", text="B"),
            "comment": await buffer.command("workdoc.comment", position={"line": 4, "character": 0}, text="Why?"),
            "reject, no reason": await buffer.command("workdoc.act", action="reject"),
        }
        buffer.save(types.TextDocumentSaveReason.AfterDelay)
        seen |= {
            "changes": await buffer.command("workdoc.act", action="changes", why="Say less"),
            "judged": _names(await buffer.command("workdoc.judged")),
            "consent": await buffer.command("workdoc.consent"),
            "review": await buffer.command("workdoc.review"),
            "agentPass": await buffer.command("workdoc.agentPass"),
        }
        other = editor.open("b.workdoc.md", plan)
        await other.symbols()
        (folder / "b.workdoc.md").write_text(f"{plan}Written by another program.\n", "utf-8")
        await until(lambda: {"notice", "askWhy", "reload"} <= heard.keys())
    notifications = {name: _names(_plain(heard[name], folder)) for name in ("reload", "notice", "askWhy")}
    return without_wording(_plain(seen, folder)) | notifications


def _shape(value):
    """A reply's keys, for one whose values are wording."""
    return _names(value) if isinstance(value, dict) else bool(value)


async def mcp_tools(folder):
    """Each tool's parameters, and the keys of its reply."""
    from mcp import Client, StdioServerParameters  # Format 1 does not install it.

    start_repository(folder)
    (folder / "a.workdoc.md").write_text(f"# Plan\n\n## Steps\n\n- [ ] 1. Saw\n\n## Forks\n\n{fork(1)}", "utf-8")
    calls = {
        "status": {},
        "answer": {"fork": 1, "text": "Slowly"},
        "prompt": {},
        "apply": {"operations": [{"op": "settle", "fork": 1, "resolution": "Slowly."}]},
        "changes": {"since": "pass"},
        "step": {"step": 1, "state": "done"},
        "gate": {"done": True},
        "wait": {"timeout": 0},
    }
    async with Client(StdioServerParameters(command=WORKDOC, args=["mcp"], cwd=folder, env=dict(os.environ))) as client:
        tools = {tool.name: _fields(tool.input_schema) for tool in (await client.list_tools()).tools}
        for name, arguments in calls.items():
            result = await client.call_tool(name, {"file": "a.workdoc.md", **arguments})
            tools[name] |= {"fails": result.is_error, "gives": _shape(result.structured_content or result.content)}
    return tools


def installed(folder):
    """The files that `init` writes, and the hooks in them."""
    start_repository(folder)
    run(["init"], folder)
    hooks = {
        name: json.loads((folder / name).read_text("utf-8"))["hooks"]
        for name in (".claude/settings.json", ".codex/hooks.json")
    }
    return {"skills": _names(path.relative_to(folder).as_posix() for path in folder.rglob("SKILL.md")), **hooks}


def hook_replies(folder):
    """One conversation, with each event that `init` installs a hook for."""
    start_repository(folder)
    plan = folder / "a.workdoc.md"

    def send(kind, **fields):
        event = {"hook_event_name": kind, **claude_session(), "cwd": str(folder), **fields}
        done = run(["hook"], folder, json.dumps(event))
        reply = json.loads(done.stdout or "{}")
        return {"exit": done.returncode, "stderr": bool(done.stderr), "reply": _decisions(reply) or None}

    def before(tool, given, **fields):
        return send("PreToolUse", tool_name=tool, tool_input=given, **fields)

    def present():
        return send("PermissionRequest", tool_name="ExitPlanMode", tool_input={"planFilePath": str(plan)})

    codex, write = {"turn_id": "1", "transcript_path": None}, {"file_path": "app.py", "content": "pass\n"}
    patch = {"command": "*** Begin Patch\n*** Add File: job.py\n+pass\n*** End Patch"}
    gate, approve = ({"command": f"workdoc {command} {plan.name}"} for command in ("gate", "approve"))
    plan.write_text("# Plan\n\n## Steps\n\nApproval gate: before step 1\n\n- [ ] 1. Edit `app.py`\n", "utf-8")
    seen = {
        "a prompt": send("UserPromptSubmit", prompt="Plan it"),
        "a write with no plan": before("Write", write),
        "asking the gate": before("Bash", gate),
        "after asking the gate": send("PostToolUse", tool_name="Bash", tool_input=gate),
        "a write before approval": before("Write", write),
        "Codex's patch before approval": before("apply_patch", patch, **codex),
        "the agent approves": before("Bash", approve),
        "Codex approves": before("Bash", approve, **codex),
        "a start with a plan unfinished": send("SessionStart", source="resume"),
    }
    run(["approve", plan.name, "--reject", "No"], folder)
    seen["a rejected plan is presented"] = present()
    run(["approve", plan.name], folder)
    seen["an approved plan is presented"] = present()
    left = {"tool_name": "ExitPlanMode", "tool_input": {}, "tool_response": {"filePath": str(plan)}}
    seen["plan mode is left"] = send("PostToolUse", **left)
    seen["a write after approval"] = before("Write", write)
    seen["Codex stops with a step to do"] = send("Stop", **codex)
    plan.write_text(fork(1, "Slowly"), "utf-8")
    seen["Claude Code stops with an answer to write up"] = send("Stop")
    return seen | {"the end": send("SessionEnd")}


def _decisions(reply):
    """A hook's reply, with only the presence of its words and paths."""
    if isinstance(reply, dict):
        kept = ("hookEventName", "permissionDecision", "decision", "behavior")
        return {key: item if key in kept and isinstance(item, str) else _decisions(item) for key, item in reply.items()}
    return bool(reply)
