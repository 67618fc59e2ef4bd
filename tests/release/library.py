"""What a Python program can see: the public names, and what `parse` reads in a plan."""

import inspect
from importlib import import_module
from pkgutil import iter_modules

from workdoc_grammar import edits
from workdoc_grammar.plan import parse


def _described(value):
    """How it is called, or the attributes that it has."""
    if inspect.isclass(value):
        attributes = {*vars(value), *inspect.get_annotations(value)}
        return {"has": {name: True for name in sorted(attributes) if not name.startswith("_")}}
    parameters = inspect.signature(value).parameters.values()
    return {
        "needs": [each.name for each in parameters if each.default is each.empty],
        "takes": {each.name: None if each.kind is each.KEYWORD_ONLY else at for at, each in enumerate(parameters)},
    }


def describe(path):
    module, _, name = path.rpartition(".")
    return _described(getattr(import_module(module), name))


def public_names():
    """`parse`, `Plan`, `Fork`, and the functions and classes that `edits` defines."""
    paths = ["plan.parse", "plan.Plan", "threads.forks.fork.Fork", "errors.RefusedError"]
    for each in iter_modules(edits.__path__):
        module = import_module(f"{edits.__name__}.{each.name}")
        for name, value in vars(module).items():
            is_its_own = (inspect.isfunction(value) or inspect.isclass(value)) and value.__module__ == module.__name__
            if is_its_own and not name.startswith("_"):
                paths.append(f"edits.{each.name}.{name}")
    return {f"workdoc_grammar.{path}": describe(f"workdoc_grammar.{path}") for path in paths}


def _answer_to(question):
    """Of another tool's question, format 1 read only the state and the choice."""
    read = {"state": question.state, "choice": question.choice and question.choice.letter}
    return read | {"words": question.words} if hasattr(question, "words") else read


def contents(text):
    """The words of each answer, comment, verdict and piece of evidence."""
    plan = parse(text)
    found = {
        "slots": [[each.number, slot.kind, slot.text] for each in plan.forks for slot in each.slots],
        "answers": [[each.title, _answer_to(each)] for each in plan.work.questions],
        "comments": [[each.on, *said] for each in getattr(plan, "comments", ()) for said in each.said],
        "verdicts": [[each.verdict, each.text, each.digest] for each in plan.work.approvals],
        "evidence": [[step.number, each.text, each.failed] for step in plan.work.steps for each in step.evidence],
    }
    return {kind: items for kind, items in found.items() if items}
