"""What a scenario is made of."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Scenario:
    plan: str
    forks: dict[int, str]
    """Each fork afterwards: `settled B`, `settled` with no choice, `replied`, `held`, `untouched` or `superseded`."""
    says: dict[int, str] = field(default_factory=dict)
    """A pattern for what the pass added to a fork."""
    contradictions: int = 0
    most_questions: int = 2
    least_questions: int = 0
    absent: str = ""
    present: str = ""
    """A pattern for the whole plan afterwards."""
    files: dict[str, str] = field(default_factory=dict)
    path: str = "plan.workdoc.md"
    command: str = "pass"
    """Or `review`."""
    earlier: str = ""
    """The plan as the last pass left it, where an edit with no label matters."""
    comments: tuple[str, ...] = ()
    """A pattern for the state of each thread in which the person has spoken, afterwards and in order."""
    replies: str = ""
    """A pattern for all that the pass says in threads."""
    remarks: tuple[int, int] = (0, 1)
    """The least and the most threads that it starts."""
    most_changes: int | None = None
    """How many blocks outside the forks may differ afterwards."""

    @property
    def is_idle(self) -> bool:
        """Nothing is due."""
        is_due = self.present or self.comments or self.least_questions or self.remarks[0]
        return not is_due and set(self.forks.values()) <= {"untouched"}


def fork(number, title, first, second, answer="", resolution="", marker=None):
    parts = [
        f"### {marker or ('✅' if resolution else '❗')} {number}. {title}",
        f"- **A.** {first}\n- **B.** {second}",
        "**Recommendation:** A.",
        "#### Input",
        answer,
        resolution and f"#### Resolution\n\n{resolution}",
        "---",
    ]
    return "".join(f"{part}\n\n" for part in parts if part)


def plan(goal, *forks, invariant="Existing clients keep working."):
    return f"# {goal}\n\n## Invariants\n\n- {invariant}\n\n## Forks\n\n{''.join(forks)}"
