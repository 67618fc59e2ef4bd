"""Code lenses: counts and Run pass at the top, and the actions of unsettled forks, steps and gates."""

from lsprotocol import types

from workdoc_grammar.approval import standing
from workdoc_grammar.inline import plain
from workdoc_grammar.plan import Plan
from workdoc_grammar.text import shorten
from workdoc_lsp.rules.actions import fork_actions
from workdoc_lsp.rules.overview import counts_line, progress_line
from workdoc_lsp.rules.question_actions import question_actions
from workdoc_lsp.rules.work_actions import verdicts_due
from workdoc_lsp.server.document import Document, document_key
from workdoc_lsp.server.positions import Json
from workdoc_lsp.server.protocol import Raw, raw
from workdoc_lsp.server.session import Session

_OPTION_WIDTH = 24


def register(session: Session) -> None:
    @session.feature(types.TEXT_DOCUMENT_CODE_LENS)
    def code_lens(params: types.CodeLensParams) -> Raw:
        document = session.plan_document(params.text_document.uri)
        if not document:
            return raw([])
        is_running = document_key(document.uri) in session.in_hand
        top = [
            lens(document, 0, _counts(document.plan), "workdoc.nextInput", reveal=True),
            lens(
                document,
                0,
                *(("Cancel pass", "workdoc.cancelPass") if is_running else ("Run pass", "workdoc.agentPass")),
            ),
        ]
        return raw(top + _fork_lenses(document) + _work_lenses(document))


def lens(document: Document, line: int, title: str, command: str, **arguments: object) -> Json:
    place = {"line": line, "character": 0}
    # VS Code would draw `$(name)` as an icon.
    shown = {"title": title.replace("$(", "$ ("), "command": command}
    return {
        "range": {"start": place, "end": place},
        "command": {**shown, "arguments": [{"uri": document.uri, "position": place, **arguments}]},
    }


def action_lens(document: Document, line: int, title: str, action: str) -> Json:
    return lens(document, line, title, "workdoc.act", action=action, lineText=document.plan.line(line).strip())


def _fork_lenses(document: Document) -> list[Json]:
    plan, lenses = document.plan, []
    for fork in plan.forks:
        if fork.state == "settled":
            continue
        titles = {f"choose {o.letter}": f"{o.label}: {shorten(plain(o.text), _OPTION_WIDTH)}" for o in fork.options}
        titles["accept"] = f"Accept {fork.advice.option.label}" if fork.advice and fork.advice.option else "Accept"
        for name, action in fork_actions(plan, fork).items():
            lenses.append(action_lens(document, plan.line_of(fork), titles.get(name, action.title), name))
    return lenses


def _counts(plan: Plan) -> str:
    progress = [progress_line(plan)] if plan.work.steps else []
    return " · ".join([counts_line(plan)] * bool(plan.forks or plan.work.questions or not progress) + progress)


def _work_lenses(document: Document) -> list[Json]:
    plan, work = document.plan, document.plan.work
    offered: list[tuple[int, str, str]] = []
    is_approved = standing(plan) == "approved"
    # Another tool has its own way to approve and to start, so its plan gets no such lenses unless it has a gate.
    is_ours = not plan.dialect.is_foreign or bool(work.gates)
    if is_ours and not is_approved:
        headings = [region.opener.line for region in work.named("steps") if region.opener]
        line = next(iter([gate.line for gate in work.gates] + headings), 0)
        offered += [(line, title, name) for name, title in verdicts_due(plan).items()]
    for item, is_assumed in work.decisions:
        offered += [(item.line, "Confirm", "confirm"), (item.line, "Push back", "push-back")] * is_assumed
    upcoming = work.next_step
    for question in work.open_questions:
        offered += [(question.line, shorten(a.title, 40), name) for name, a in question_actions(plan, question).items()]
    for step in work.steps if is_ours else ():
        if step.state == "in_progress":
            offered.append((step.line, "Mark done", "done"))
        elif step is upcoming and (is_approved or not work.is_gated(step)):
            offered.append((step.line, "Start", "start"))
        if step.state != "skipped" and step.runnable:
            offered.append((step.line, "Verify", "verify"))
    return [action_lens(document, *offer) for offer in offered]
