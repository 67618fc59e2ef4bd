"""The fields that each language's file fills in."""

from typing import NamedTuple


class Language(NamedTuple):
    """One language's words, each field a lower-case pattern. In a name, a space stands for any punctuation."""

    # The whole name of a part of a plan.
    goal: str
    invariants: str
    steps: str
    risks: str
    unchanged: str
    files: str
    decisions: str
    verification: str
    criteria: str

    open_questions: str
    """The name of a list of questions, which may have a few words before it and any after."""
    work: str
    """A word in the name of a section that may hold the steps, such as "Migration plan"."""
    later: str
    """Says in a name that what follows is put off, or is not for this plan."""
    step: str
    """Stands before a step's number."""
    phase: str
    not_work: str
    """Stands before the number of something else, such as an option or an example."""
    conjunction: str

    # A step's status. The first choice in each is plain text, which we write.
    not_begun: str
    under_way: str
    finished: str
    dropped: str

    # Labels before a colon, and the names of a table's columns.
    question: str
    answer: str
    status: str
    options: str
    recommendation: str
    remark: str
    """Labels an entry that is no question, such as an assumption."""

    resolved: str
    """Says, wherever it stands in a name or a status, that a question has its answer."""
    done: str
    """Says that a question is answered, but only as the whole of a status."""
    partly: str
    """Says that a question is only partly answered."""
    undecided: str
    """Says that a question is open, as a whole answer or status, or before a remark."""
    not_yet: str
    """Starts an answer that puts the decision off. Where the verb comes last, a few words may lead up to it."""
    no: str
    none: str
    """Starts a line that says that there are no questions."""
    marks_resolved: str
    """Plain text: what we write over a status that said `undecided` in this language."""

    # What the person answers.
    agreement: str
    """The whole answer, which takes the recommendation."""
    yes: str
    """A filler word before or after a choice."""
    before_choice: str
    unsure: str
    """Shows doubt, anywhere in an answer."""
    other: str
    """The whole of an option that the person must go on to describe."""

    considerations: str = ""
    """The whole name of a list of remarks, some of which may ask."""
    leaning: str = ""
    """Starts words that only suggest an answer."""
    after_choice: str = ""
    after_step: str = ""
    """Stands after a step's number."""
    after_phase: str = ""
    numerals: str = ""
    asks: str = ""
    """Ends a question that has no question mark."""
