"""What format 3 does otherwise on purpose. Each function gives the reason, and amends what a release recorded."""

from workdoc_lsp.agents.hook_lines import HookLine

_APPROVAL_UNDER_WAY = ("evidence", "supersessions", "claude-code")
_ASK = [1, "ask"]
_GATE_LINES = {"rejected": "Gate: stop"} | dict.fromkeys(
    (*_APPROVAL_UNDER_WAY, "stale", "spec-kit", "comments", "changes-requested", "revised", "claude-code-replies"),
    "Gate: ask",
)


def _descriptions(reading):
    return [reading["status"]["json"][0], reading["show"]["json"]]


def _status_lines(reading):
    return reading["show"]["json"]["index"]["status"]


def _amend(record, **values):
    """Format 1 lacks some keys."""
    record |= {key: value for key, value in values.items() if key in record}


def _add_warning(then, line, code):
    path, found = then["status"]["json"][0]["path"], then["check"]["json"]
    at = sum(each["line"] < line for each in found)
    found.insert(at, {"path": path, "line": line, "code": code, "severity": "warning"})
    then["annotations"].insert(at, f"::warning file={path},line={line},col=1,title={code}")
    then["check"]["exit"] = 1


def _say_stale(then):
    lines = _status_lines(then)
    lines[:] = [
        "Its approval is stale" if each.startswith(("Approved by", "Changed since")) else each for each in lines
    ]
    lines[:] = [each for each in lines if not each.startswith("Needs you: Approve")] + [
        "Needs you: Approve the plan again"
    ]
    then["gate"][""] = _ASK


def _approval_is_asked_again(then, text):
    """An earlier approval showed no terms, so work that is under way is approved once more."""
    line = text[: text.rindex("Approved by")].count("\n") + 1
    for described in _descriptions(then):
        described["waiting"].append({"line": line, "task": "approve"})
        _amend(described, verdict="stale", turn={"line": line, "who": "person", "task": "approve"})
    _add_warning(then, line, "stale-approval")
    _say_stale(then)


def _only_exact_records_prove(then):
    """A run with no tree, or a short one, is out of date. Words with no `passed` prove nothing."""
    for described in _descriptions(then):
        run, word, _ = described["steps"]
        _amend(run, proof="outdated")
        _amend(word, proof="missing")
        for evidence in word.get("evidence", ()):
            _amend(evidence, passed=False)
    for step in (run, word):
        _add_warning(then, step["line"], "missing-evidence")
    evidence = then["show"]["json"]["index"]["evidence"]
    evidence[:2] = f"{evidence[0]} (out of date)", f"{evidence[1]} (does not prove it)"


def _a_tick_proves_no_step(then):
    """Not in another tool's plan either, once we have a part in it."""
    for described in _descriptions(then):
        _amend(described["steps"][0], proof="missing")


def _a_skipped_step_is_counted(then):
    """It is no longer taken off the total."""
    for described in _descriptions(then):
        _amend(described.get("progress", {}), total=3)
    _status_lines(then)[:] = [
        each.replace("of 2 steps done", "of 3 steps done, 1 skipped") for each in _status_lines(then)
    ]


def _finished_work_is_not_vouched_for(then):
    """The views ask for nothing and claim no proof. The gate, if it is asked, wants records of format 3."""
    for described in _descriptions(then):
        for step in described["steps"]:
            step["proof"] = None
    then["gate"] = {"": _ASK, "--done": _ASK}


def amend_reading(name, text, then, now):
    if name in _APPROVAL_UNDER_WAY:
        _approval_is_asked_again(then, text)
    if name == "evidence":
        _only_exact_records_prove(then)
    if name == "claude-code":
        _a_tick_proves_no_step(then)
    if name == "stale":
        _say_stale(then)
    if name in ("rejected", "verified"):
        _a_skipped_step_is_counted(then)
    if name == "verified":
        _finished_work_is_not_vouched_for(then)
    if name in _GATE_LINES:  # The index of a plan that is under way ends with the gate's verdict.
        assert _status_lines(now)[-1].startswith(_GATE_LINES[name])
        _status_lines(then).append(_status_lines(now)[-1])


def as_it_is_typed_now(script):
    """`--evidence` needs `--passed` or `--failed`."""
    old = "step FILE 2 done --evidence 'I saw the table'"
    return script._replace(lines=[f"{old} --passed" if line == old else line for line in script.lines])


def amend_played(name, then):
    """An approval no longer excuses a step that was done since the work began, and whose file never changed."""
    if name == "evidence":
        then[10]["command"] += " --passed"
        then[12]["exit"] = 1
    return then


def amend_installed(then):
    """Claude Code gets one more hook, which shows the terms before plan mode is left.

    Its hooks see more tools, and wait on after `/clear`. Codex's see an interrupt.
    Each hook also looks for workdoc before it runs it.
    """
    hook = {"matcher": "ExitPlanMode", "hooks": [{"type": "command", "command": "workdoc hook"}]}
    then[".claude/settings.json"]["PreToolUse"].append(hook)
    for event, more in (("PreToolUse", "Monitor|CronCreate|ScheduleWakeup"), ("PostToolUse", "Monitor")):
        group = then[".claude/settings.json"][event][0]
        group["matcher"] = group["matcher"].replace("PowerShell", f"PowerShell|{more}")
    before_tools = then[".claude/settings.json"]["PreToolUse"][0]
    before_tools["matcher"] = before_tools["matcher"].replace("(Write", "(Read|Write")
    waiting = {"type": "command", "command": "workdoc hook --background", "asyncRewake": True, "timeout": 604800}
    then[".claude/settings.json"]["SessionStart"].append({"matcher": "clear|fork", "hooks": [waiting]})
    then[".codex/hooks.json"]["Interrupt"] = [{"hooks": [{"type": "command", "command": "workdoc hook"}]}]
    for name in (".claude/settings.json", ".codex/hooks.json"):
        for hook in (hook for groups in then[name].values() for group in groups for hook in group["hooks"]):
            line = HookLine("project", hook["command"].removeprefix("workdoc hook"))
            for_codex = {"command": line.posix, "commandWindows": line.powershell}
            hook.update(for_codex if "codex" in name else {"command": line.either})


def amend_hook_replies(then):
    """A routine command needs no permission prompt."""
    allowed = {"hookEventName": "PreToolUse", "permissionDecision": "allow", "permissionDecisionReason": False}
    then["asking the gate"]["reply"] = {"hookSpecificOutput": allowed}
