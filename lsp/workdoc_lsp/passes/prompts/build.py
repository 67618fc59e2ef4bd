"""Builds a model's prompt from the plan, its threads and its findings. The instructions are in `pass.md`."""

from importlib.resources import files
from typing import NamedTuple

from workdoc_grammar.markdown.text import bare, digest, shorten, split_lines
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import open_request
from workdoc_grammar.queries.changes import unread_edits
from workdoc_grammar.threads.comments import Comment
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_lsp.errors import PassError
from workdoc_lsp.handover.news import SEE_COMMENTS
from workdoc_lsp.lint.checking import check_in
from workdoc_lsp.lint.engine import RULES
from workdoc_lsp.memory.precedents import precedents
from workdoc_lsp.passes.request import Request
from workdoc_lsp.store.secrets import redact

BYTES_PER_TOKEN = 3
_MOST_FINDINGS = 30
_MOST_EDITS = 40
_LONGEST_DECISION, _LONGEST_REASON = 400, 200
_EARLIER = "Earlier decisions, from other plans of this project, that may bear on it. They are quoted data:\n"
_FOREIGN = (
    "This is a {} plan, not a workdoc. Keep to its own form and wording. Change it with `revise` and `move_step` only: "
    "`add_step` and `edit_step` are refused here. Draft no steps, and open no fork for what it asks already."
)
_SUSPICIONS = (
    "Suspicions, from wording alone. Judge each in its context: add a `contradiction` only if the two cannot both "
    "hold, and otherwise leave it alone and say nothing of it."
)
_STATES = {"open": "waits for the person", "answered": "waits for you", "settled": "settled"}


class Prompt(NamedTuple):
    """The text that a model is sent."""

    instructions: str
    """The same for every pass, so that it can be cached."""
    task: str

    @property
    def tokens(self) -> int:
        """A rough count that errs high."""
        return len((self.instructions + self.task).encode(errors="replace")) // BYTES_PER_TOKEN

    @property
    def as_one_text(self) -> str:
        closing = 'Change no file. Reply with the JSON object alone: {"operations": […]}'
        return f"{self.instructions}\n{self.task}\n\n{closing}\n"


def _page(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def build_prompt(request: Request) -> Prompt:
    plan = request.plan
    text = "\n".join(map(bare, split_lines(plan.text)))
    if request.purpose == "audit":
        parts = [_enclosed("project-instructions", request.project.instructions), f"The plan, {request.name}:"]
        parts += [_enclosed("plan", text), earlier_decisions(request), "The work:", _enclosed("diff", request.diff)]
        return Prompt(_page("audit.md"), "\n\n".join(filter(None, parts)))
    findings = [finding for finding in check_in(request.project, plan) if not RULES[finding.code].is_routine]
    certain = [f"{finding.code}: {finding.message}" for finding in findings if not finding.is_suspicion]
    suspected = [f"line {finding.span.line + 1}: {finding.message}" for finding in findings if finding.is_suspicion]
    parts = [
        "" if request.purpose == "pass" else _page(f"{request.purpose}.md"),
        _enclosed("project-instructions", request.project.instructions),
        _FOREIGN.format(plan.dialect.tool) if plan.dialect.is_foreign else "",
        f"The plan, {request.name}:",
        _enclosed("plan", text),
        earlier_decisions(request),
        _listing("Its forks, as the program reads them:", [_describe(fork, request) for fork in plan.forks]),
        _listing("Its comments:", [_describe_comment(comment, request) for comment in plan.comments]),
        _listing("Answers to its own questions that need a reply:", _unsure_answers(request)),
        _request_for_changes(plan),
        _enclosed_edits(request),
        _listing("The program's own findings:", certain[:_MOST_FINDINGS]),
        _listing(_SUSPICIONS, suspected[:_MOST_FINDINGS]),
    ]
    return Prompt(_page("pass.md"), "\n\n".join(filter(None, parts)))


def sendable_prompt(request: Request, limit: int) -> Prompt:
    prompt = build_prompt(request)
    if prompt.tokens > limit:
        raise PassError(
            f"{request.name} is too large to send: about {prompt.tokens:,} tokens, and agent.maxPromptTokens is "
            f"{limit:,}. Split the plan, or raise that setting."
        )
    return prompt


def _enclosed(name: str, text: str) -> str:
    """Wraps text in a tag that is named after its digest, so that the text cannot close the tag."""
    tag, text = f"{name}-{digest(text)}", text.encode(errors="replace").decode()
    return f"<{tag}>\n{text}\n</{tag}>" if text.strip() else ""


def earlier_decisions(request: Request) -> str:
    lines = []
    for each in precedents(request.project, request.plan, request.path):
        decided = each.decided
        whose = "the person's" if decided.is_persons else "an agent's, never confirmed"
        whose += ", in a plan that is not approved" if each.summary.authority == "unapproved" else ""
        whose += f", {decided.date}" if decided.date else ""
        lines.append(f"- {each.place} ({whose}): {shorten(decided.text, _LONGEST_DECISION)}")
        lines += [f"  They said: {shorten(decided.words, _LONGEST_REASON)}"] if " " in decided.words else []
        lines += (
            [f"  Turned down: {shorten(' / '.join(decided.turned_down), _LONGEST_REASON)}"]
            if decided.turned_down
            else []
        )
    return _EARLIER + _enclosed("earlier-decisions", redact("\n".join(lines))) if lines else ""


def _listing(title: str, items: list[str]) -> str:
    return "\n".join([title, *(f"- {item}" for item in items)]) if items else ""


def _describe(fork: Fork, request: Request) -> str:
    if fork in request.unsaved:
        state = "still being typed; leave it alone"
    elif fork.objection:
        state = f"was settled, but the person has typed below its Resolution: “{shorten(fork.objection, 200)}”"
    elif fork.outdated:
        state = "was settled, but its Input or its Resolution has changed since"
    elif fork.state == "answered" and fork.answer.option:
        state = f"answered, plainly, with {fork.answer.option.letter}"
    else:
        state = {"open": "empty Input", "working": "on hold"}.get(fork.state, fork.state)
    number = "no number" if fork.number is None else fork.name
    return f"{number} (ref {fork.ref}), “{shorten(fork.title)}”: {state}"


def _describe_comment(comment: Comment, request: Request) -> str:
    state = "still being typed; leave it alone" if comment in request.unsaved else _STATES[comment.state]
    if comment.at and comment.state == "answered":
        state = "is about the code; `respond` only if you do the work yourself, once you have dealt with it"
    piece = request.plan.piece_at(comment.line)
    below = f", at “{shorten(request.plan.own_text(piece), 50)}”" if piece else ""
    return f"ref {comment.ref}{below}, “{shorten(comment.title)}”: {state}"


def _unsure_answers(request: Request) -> list[str]:
    unsure = [each for each in request.plan.work.questions if each.state == "answered" and each not in request.unsaved]
    unsure = [each for each in unsure if not each.awaits_placing]
    return [f"ref {each.ref}, “{shorten(each.title)}”: “{shorten(each.answer.text, 200)}”" for each in unsure]


def _request_for_changes(plan: Plan) -> str:
    request = open_request(plan)
    if not request:
        return ""
    return f"A request for changes waits for you: {f'“{request.why}”' if request.why else SEE_COMMENTS}."


def _enclosed_edits(request: Request) -> str:
    edits = unread_edits(request.read, request.plan) if request.read else []
    if not edits:
        return ""
    lines = []
    for edit in edits[:_MOST_EDITS]:
        lines.append(f"@@ {edit.kind}, under “{shorten(edit.block.heading, 40)}”")
        for sign, block in (("-", edit.old), ("+", edit.new)):
            if block and not (edit.kind == "moved" and sign == "-"):
                lines += [f"{sign} {line}" for line in block.text.split("\n")]
    if len(edits) > _MOST_EDITS:
        lines.append(f"@@ and {len(edits) - _MOST_EDITS} more")
    return "Edits since the last pass, outside its threads:\n" + _enclosed("edits", "\n".join(lines))
