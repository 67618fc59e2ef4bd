"""What a model is sent. The instructions themselves are in `pass.md`."""

from importlib.resources import files
from typing import NamedTuple

from workdoc_grammar.markdown.text import bare, digest, shorten, split_lines
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_lsp.agent.request import Request
from workdoc_lsp.analysis.diagnostics.engine import RULES
from workdoc_lsp.errors import PassError

_BYTES_PER_TOKEN = 3
_MOST_FINDINGS = 30
_FOREIGN = "This is a {} plan. Its own questions and steps are not yours to change or repeat: work on forks only."


class Prompt(NamedTuple):
    instructions: str
    """The same for every pass, so that it can be cached."""
    task: str

    @property
    def tokens(self) -> int:
        """A rough count that errs high."""
        return len((self.instructions + self.task).encode(errors="replace")) // _BYTES_PER_TOKEN

    @property
    def as_one_text(self) -> str:
        closing = 'Change no file. Reply with the JSON object alone: {"operations": […]}'
        return f"{self.instructions}\n{self.task}\n\n{closing}\n"


def _page(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def build_prompt(request: Request) -> Prompt:
    plan = request.plan
    text = "\n".join(map(bare, split_lines(plan.text))).encode(errors="replace").decode()
    findings = [finding for finding in request.project.check(plan) if not RULES[finding.code].is_routine]
    parts = [
        _page("draft.md") if request.is_draft else "",
        _enclosed("project-instructions", request.project.instructions),
        _FOREIGN.format(plan.dialect.tool) if plan.dialect.is_foreign else "",
        f"The plan, {request.name}:",
        _enclosed("plan", text),
        _listing("Its forks, as the program reads them:", [_describe(fork, request) for fork in plan.forks]),
        _listing("The program's own findings:", [f"{f.code}: {f.message}" for f in findings[:_MOST_FINDINGS]]),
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
    """The tag depends on the text, so the text cannot close it."""
    tag = f"{name}-{digest(text)}"
    return f"<{tag}>\n{text}\n</{tag}>" if text.strip() else ""


def _listing(title: str, items: list[str]) -> str:
    return "\n".join([title, *(f"- {item}" for item in items)]) if items else ""


def _describe(fork: Fork, request: Request) -> str:
    if fork in request.unsaved:
        state = "still being typed; leave it alone"
    elif fork.state == "answered" and fork.answer.option:
        state = f"answered, plainly, with {fork.answer.option.letter}"
    else:
        state = {"open": "empty Input", "working": "on hold"}.get(fork.state, fork.state)
    number = "no number" if fork.number is None else fork.name
    return f"{number} (ref {fork.ref}), “{shorten(fork.title)}”: {state}"
