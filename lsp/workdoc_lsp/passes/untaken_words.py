"""Warns when words typed below a fork, or at another tool's question, do not count as an answer."""

from collections import Counter
from collections.abc import Iterator

from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.fork_notes import notes_below
from workdoc_grammar.threads.questions.phrases import ANSWER, REPLY
from workdoc_grammar.threads.questions.question import ANSWER_LABEL, Question, decides
from workdoc_grammar.threads.questions.tags import TAG

_MOST_TOLD = 3


def about_untaken(before: Plan, saved: Plan) -> str:
    """A message about such words that are new since `before`, with how to make each an answer."""
    if saved.text == before.text:
        return ""
    return " ".join([*_new_notes(before, saved), *_untaken(before, saved)][:_MOST_TOLD])


def _new_notes(before: Plan, saved: Plan) -> Iterator[str]:
    earlier = set(notes_below(before).values())
    for fork, note in notes_below(saved).items():
        if note not in earlier:
            yield f"The words below {fork.name} are a note. To answer with them, move them into its Input."


def _untaken(before: Plan, saved: Plan) -> Iterator[str]:
    waiting = [question for question in saved.work.questions if question.state == "open"]
    if not waiting:
        return
    earlier = {question.title: question for question in before.work.questions if question.title}
    new_lines = _wordings(saved) - _wordings(before)
    starts = {saved.line_of(thread) for thread in saved.threads}
    for question in waiting:
        # Words on the question's own line lengthen its title.
        old = earlier.get(question.title) or next((q for t, q in earlier.items() if question.title.startswith(t)), None)
        if old and not old.is_answered and _was_typed_at(before, old, saved, question, new_lines, starts):
            yield f"{sentence_case(question.name)} is still open. {_advice(saved, question)}"
    if any(question.marker for question in waiting):
        known = tuple(f"{title} (" for title in earlier)  # Brackets tell markers in the same words apart.
        for entry in saved.work.questions:
            if entry.kind == "marker" and not entry.marker and not f"{entry.title} (".startswith(known):
                yield f"{sentence_case(entry.name)} is in no marker's words, so its answer takes no marker's place."


def _wordings(plan: Plan) -> Counter[str]:
    return Counter(filter(None, map(wording, plan.text.splitlines())))


def _was_typed_at(
    before: Plan, old: Question, saved: Plan, question: Question, new_lines: Counter[str], starts: set[int]
) -> bool:
    if question.title != old.title or question.answer.text not in ("", old.answer.text):
        return True
    if question.marker:
        return _after_marker(saved, question) not in _after_marker(before, old)
    below = next((line for line in range(question.end, saved.line_count) if saved.line(line).strip()), None)
    is_loose = below is not None and below not in starts and saved.line(below)[0].isalnum()
    lines = [*range(question.line, question.end), *([below] if below is not None and is_loose else [])]
    typed = [
        saved.line(line) for line in lines if wording(saved.line(line)) in new_lines and not saved.comment_at(line)
    ]
    # A Reply is the agent's, and a label with nothing after it is only a place to answer.
    return not any(map(REPLY.search, typed)) and not all(map(_is_bare_label, typed))


def _is_bare_label(line: str) -> bool:
    said = ANSWER.match(line.strip())
    is_bare_tag = (tag := TAG.search(line)) and not line[tag.end() :].strip()
    return ANSWER_LABEL in line or bool(is_bare_tag or (said and not said["text"])) or wording(line) == "[x]"


def _after_marker(plan: Plan, question: Question) -> str:
    """The first word after the question's marker."""
    assert question.marker
    rest = plan.line(question.marker.end_line)[question.marker.end_column :]
    return "".join(map(wording, rest.split()[:1]))


def _advice(plan: Plan, question: Question) -> str:
    if question.choice and question.choice.is_blank:
        return f"After {question.choice.label}, describe what you mean."
    if question.answer.text and not decides(question.answer.text):
        return "Its answer decides nothing yet."
    if question.marker and question.answer.text:
        return "Several markers ask it, so type the answer in the place of each one that it is for."
    if question.marker:
        return "Type the answer in the marker's place, or after `→ A:` under Clarifications."
    if question.cells and question.cells.status is not None:
        return f"Start the answer with `{ANSWER_LABEL}`, or change the status."
    if question.takes_ticks:
        return "Tick a choice, or add your own as `- [x] …`."
    if question.kind == "tag" and (tag := TAG.search(plan.line(question.end - 1))):
        return f"Type the answer after `{tag['tag']}:`."
    return f"Start the answer with `{ANSWER_LABEL}`."
