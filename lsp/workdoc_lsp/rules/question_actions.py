"""What a person can do to a question in another tool's syntax."""

from functools import partial

from workdoc_grammar.dialects.question import Question
from workdoc_grammar.edits import questions
from workdoc_grammar.inline import plain
from workdoc_grammar.plan import Plan
from workdoc_grammar.text import shorten
from workdoc_lsp.rules.rule import Action


def question_actions(plan: Plan, question: Question) -> dict[str, Action]:
    actions = {}
    if question.recommended and not question.is_answered:
        option = questions.recommended_option(question)
        accept = partial(questions.answer_question, plan, question, option.text if option else question.recommended)
        actions["accept"] = Action("Accept recommendation", accept)
    for option in question.options if question.takes_many or not question.is_answered else ():
        title = f"Choose {option.label}: {shorten(plain(option.text), 50)}"
        actions[f"choose {option.letter}"] = Action(title, partial(questions.choose_option, plan, question, option))
    if question.is_answered:
        return actions
    if typed := questions.typed_clarification(plan, question):
        write = partial(questions.answer_question, plan, question, typed)
        return {"resolve": Action("Put the answer in the marker's place", write)}
    if question.slot is None and not question.options:
        actions["answer"] = Action("Add a place for the answer", partial(questions.add_answer_slot, plan, question))
    return actions | {"promote": Action("Promote to a fork", partial(questions.promote, plan, question))}
