"""Renders forks, other tools' questions and comments as HTML, with their buttons and forms."""

from collections.abc import Sequence
from html import escape

from workdoc_grammar.edits.questions import recommended_option
from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.markdown.text import digest, shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.comments import Comment, is_proposed
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.forks.seal import SEAL
from workdoc_grammar.threads.options import Option
from workdoc_grammar.threads.questions.question import Question
from workdoc_grammar.threads.thread import Thread
from workdoc_lsp.editing.actions.threads import thread_actions
from workdoc_lsp.review.page.blocks import ShownBlock, render
from workdoc_lsp.review.page.definitions import definitions_in
from workdoc_lsp.review.page.markup import badge, button, caption, element, form, inline

_STATES = {"open": "Needs you", "answered": "Waits for the agent", "working": "On hold", "settled": "Settled"}
_SLOTS = {"input": "You", "reply": "Reply", "resolution": "Resolution"}
_MINOR_ACTIONS = ("stands", "resolve", "reopen", "promote")


def _act(inside: str, asked: str, action: str, classes: str = "", **attributes: object) -> str:
    """`asked` names a thread for as long as its question stays as the person saw it."""
    return button(
        inside, "act", {"asked": asked, "action": action}, classes, data_key=f"{asked} {action}", **attributes
    )


def _words_form(asked: str, label: str, submit: str) -> str:
    return form(asked, label, submit, "act", {"asked": asked, "action": "say"})


def _invitation(thread: Thread) -> str:
    return "A letter, or your own words" if thread.options else "Your answer"


def _minor_actions(plan: Plan, thread: Thread, asked: str) -> str:
    actions = thread_actions(thread, plan)
    buttons = [_act(escape(actions[name].title), asked, name, "quiet") for name in _MINOR_ACTIONS if name in actions]
    return element("div", "".join(buttons), "actions") if buttons else ""


def _option(plan: Plan, thread: Thread, asked: str, option: Option, *, is_recommended: bool) -> str:
    inside = element("span", escape(option.label), "letter") + element(
        "span", caption(option.text, definitions_in(plan))
    )
    inside += badge("Recommended", "quiet") if is_recommended else ""
    if option.is_blank:  # It needs the person's words, so it leads to their box.
        return element(
            "button", inside, "option", type="button", data_begin=f"{option.label}: ", data_label=option.label
        )
    classes = "option chosen" if option == thread.choice else "option"
    return _act(inside, asked, f"choose {option.letter}", classes, data_label=option.label)


def fork_card(plan: Plan, fork: Fork, asked: str, blocks: Sequence[ShownBlock], below: Sequence[str]) -> str:
    """`blocks` start with its heading. `below` has the threads under each."""
    if fork.section.comments or any(below) or any(block.change for block in blocks):
        return _fork_card(plan, fork, asked, blocks, below)
    cards, names = _plain_cards(fork), (asked, definitions_in(plan), *(block.name for block in blocks))
    return cards.get(names) or cards.setdefault(names, _fork_card(plan, fork, asked, blocks, below))


@remembered
def _plain_cards(_: Fork) -> dict[tuple[object, ...], str]:
    """A fork's cache of cards without comments or changes, by its name, the plan's links and its blocks' names."""
    return {}


def _fork_card(plan: Plan, fork: Fork, asked: str, blocks: Sequence[ShownBlock], below: Sequence[str]) -> str:
    at, is_settled = plan.line_of(fork), fork.state == "settled"
    options = {at + option.line: option for option in fork.options if not is_settled}
    slots = {at + slot.line: slot for slot in fork.slots if slot.level}
    advised = fork.advice and fork.advice.option
    body = [below[0]]
    for block, threads in zip(blocks[1:], below[1:], strict=True):
        line = block.piece.start if block.change != "removed" else -1
        if block.piece.kind in ("item", "heading") and (option := options.pop(line, None)):
            was = render(block._replace(change=None), classes="revised") if block.was else ""
            body.append(block.wrap("div", _option(plan, fork, asked, option, is_recommended=option == advised)) + was)
        elif slot := slots.get(line):
            body.append(element("div", _SLOTS[slot.kind], "speaker") if slot.source.strip() else "")
        elif block.piece.kind != "rule":
            body.append(render(block, classes="seal" if SEAL.match(block.text) else ""))
        body.append(threads)
    body += [_option(plan, fork, asked, option, is_recommended=option == advised) for option in options.values()]
    if not is_settled:
        is_bare_advice = fork.advice and not advised and "accept" in thread_actions(fork, plan)
        body.append(_act("Accept the recommendation", asked, "accept", "option") if is_bare_advice else "")
        body.append(_words_form(asked, "Add to your answer" if fork.answer.text else _invitation(fork), "Answer"))
    title = inline(fork.label, blocks[0].was and blocks[0].was.lstrip("# "))
    decision = f"{fork.choice.label}: {fork.choice.text}" if fork.choice else fork.resolution and fork.resolution.text
    outcome = element("span", escape(shorten(plain(decision), 90)), "outcome") if is_settled and decision else ""
    changed = badge("Changed", "changed") if is_settled and any(block.change for block in blocks) else ""
    state = badge("Needs you", "open") if fork.is_assumed else badge(_STATES[fork.state], fork.state)
    summary = element("summary", blocks[0].wrap("span", title, "title") + outcome + changed + state, data_key=asked)
    has_thread = any(
        at <= comment.line < at + fork.notes_start and comment.state != "settled" for comment in plan.comments
    )
    is_open = not is_settled or has_thread or fork.is_assumed
    inside = summary + "".join(body) + _minor_actions(plan, fork, asked)
    return _folding(inside, f"fork {fork.state}", fork, asked, is_open=is_open)


def _folding(inside: str, classes: str, thread: Thread, asked: str, *, is_open: bool) -> str:
    """A `<details>` element. An open thread's fold key is a digest of its content, so folding hides nothing new."""
    fold = digest(inside) if is_open else asked
    return element(
        "details",
        inside,
        f"thread {classes}",
        open=is_open and "open",
        data_fold=fold,
        data_thread=thread.ref,
        data_asked=asked,
    )


def question_box(plan: Plan, question: Question, asked: str) -> str:
    """The box below a question's own text, which stays as its tool wrote it."""
    actions = thread_actions(question, plan)
    if not actions:
        return ""
    body = [
        element(
            "div",
            element("span", escape(shorten(question.title, 120)), "title")
            + badge(_STATES[question.state], question.state),
            "head",
        )
    ]
    advised = recommended_option(question)
    body += [_option(plan, question, asked, option, is_recommended=option == advised) for option in question.options]
    if "accept" in actions:
        body.append(
            _act(
                escape(f"Accept the recommendation: {shorten(plain(question.recommended), 80)}"),
                asked,
                "accept",
                "option",
            )
        )
    if not question.is_answered:
        body += [_words_form(asked, _invitation(question), "Answer"), _minor_actions(plan, question, asked)]
    return element(
        "div",
        "".join(body),
        f"thread question {question.state}",
        data_thread=question.ref,
        data_asked=asked,
        tabindex=-1,
    )


def comment_thread(plan: Plan, comment: Comment, asked: str) -> str:
    about = f"Comment on “{shorten(comment.on, 60)}”" if comment.on else "Comment"
    about = "Amendment to the terms" if comment.changes else about
    about = f"Comment at {comment.at.path}:{comment.at.line} {shorten(comment.at.quote, 60)}" if comment.at else about
    gist = element("span", escape(comment.title), "outcome") if comment.state == "settled" else ""
    head = element("span", escape(about), "title") + gist + badge(_STATES[comment.state], comment.state)
    said = [
        element("div", "Agent" if by_agent else "You", "speaker")
        + element("p", inline(text, None, definitions_in(plan)), "said")
        for by_agent, text in comment.said
    ]
    if comment.changes:
        said[0] += element("ul", "".join(element("li", inline(each.as_item)) for each in comment.changes))
    inside = element("summary", head, data_key=asked) + "".join(said)
    if is_proposed(comment):
        for letter, title, action in (("A", "Accept, and sign the change", "accept"), ("B", "Decline", "resolve")):
            words = element("span", letter, "letter") + element("span", title)
            inside += _act(words, asked, action, "option", data_label=letter)
    inside += _words_form(asked, "Reply", "Reply")
    inside += "" if is_proposed(comment) else _minor_actions(plan, comment, asked)
    return _folding(inside, f"comment {comment.state}", comment, asked, is_open=comment.state != "settled")
