"""The table of supported tools. A tool that uses known constructs needs only a row here."""

from string import digits

from workdoc_grammar.dialects.dialect import FREE_FORM, Dialect, Fingerprint, StepSource, StepState

_TICKS: dict[StepState, str] = {"pending": " ", "done": "x"}
_USUAL: dict[str, StepState] = {"/": "in_progress", "~": "in_progress"}
_ONLY_BOXES: tuple[StepSource, ...] = ("todos", "boxes")

WORKDOC = Dialect("workdoc", "workdoc", steps=("numbered",), is_foreign=False)
GENERIC = Dialect("generic", "Markdown")

# The first row whose path fits a file wins, and failing that the first whose fingerprint does.
TOOLS = (
    CLAUDE_CODE := Dialect(
        "claude-code",
        "Claude Code",
        path=r"/\.claude/plans/",
        steps=(*FREE_FORM, "any numbered heading"),
        home_folder=".claude/plans",
        may_be_a_workdoc=True,
    ),
    Dialect(
        "spec-kit",
        "spec-kit",
        path=r"/specs/\d{3,}-[^/]+/(?:spec|plan|tasks)\.md$",
        fingerprint=Fingerprint(("specification:",), title=r"Feature Specification:(?!.*\[FEATURE)"),
        marks=_TICKS,
        folder=r".*/",
        notes="research.md",
        tags=f"P{digits}",
        also_reads=_USUAL,
        steps=_ONLY_BOXES,
    ),
    Dialect(
        "kiro",
        "Kiro",
        path=r"/\.kiro/specs/",
        folder=r".*?specs/[^/]+/",
        marks={**_TICKS, "in_progress": "-"},
        also_reads={},
        steps=_ONLY_BOXES,
        has_optional_steps=True,
    ),
    Dialect(
        "openspec",
        "OpenSpec",
        path=r"/openspec/changes/[^/]+/",
        folder=r".*?changes/(?:archive/)?[^/]+/",
        marks=_TICKS,
        also_reads={},
        tags="",
        steps=_ONLY_BOXES,
    ),
    Dialect(
        "cursor",
        "Cursor",
        path=r"/\.cursor/plans/",
        fingerprint=Fingerprint(("todos:",), has_todos=True),
        marks=_TICKS,
        also_reads=_USUAL,
        home_folder=".cursor/plans",
    ),
    Dialect("ai-dlc", "AI-DLC", path=r"/aidlc-docs/", marks=_TICKS, also_reads=_USUAL, steps=_ONLY_BOXES),
    Dialect(
        "ai-dlc",
        "AI-DLC",
        path=r"/aidlc/spaces/(?![^/]+/(?:memory|knowledge)/)",
        marks={**_TICKS, "in_progress": "-", "skipped": "S"},
        also_reads={"?": "in_progress", "R": "in_progress"},
        steps=_ONLY_BOXES,
    ),
    Dialect(
        "superpowers",
        "superpowers",
        path=r"/docs/superpowers/specs/",
        fingerprint=Fingerprint(
            ("for agentic workers", "for claude"), banner=r"(?i)[>\s*_]*For (?:agentic workers|Claude)\b"
        ),
        steps=("todos", "leading headings", "boxes", "numbered", "sections of work"),
        marks=_TICKS,
        also_reads=_USUAL,
    ),
    Dialect(
        "execplan",
        "ExecPlan",
        fingerprint=Fingerprint(("decision log",), headings=frozenset({"progress", "decision log"}), has_boxes=True),
        logs=("surprises and discoveries", "outcomes and retrospective"),
        steps=(*_ONLY_BOXES, "numbered"),
        marks=_TICKS,
        also_reads=_USUAL,
    ),
    Dialect(
        "bmad",
        "BMAD",
        path=r"/_bmad-output/implementation-artifacts/",
        fingerprint=Fingerprint((r"story \d",), title=r"(?i)Story [0-9]+[.-]\d+", has_boxes=True),
        marks=_TICKS,
        also_reads=_USUAL,
        steps=("numbered", "boxes of work"),
        logs=("status", "dev agent record", "change log", "qa results"),
    ),
    Dialect(
        "backlog",
        "Backlog.md",
        path=r"/\.?backlog/(?:tasks|drafts|completed)/[a-z]+-\d",
        marks=_TICKS,
        also_reads=_USUAL,
        steps=("numbered", "boxes"),
        logs=("status", "assignee", "updated date", "ordinal", "implementation notes", "final summary"),
    ),
    Dialect(
        "antigravity",
        "Antigravity",
        path=r"/\.gemini/antigravity/brain/[^/]+/(?:implementation_plan|task)\.md$",
        beside=("task.md", "implementation_plan.md"),
        folder=r".*/",
        fingerprint=Fingerprint(
            (), headings=frozenset({"proposed changes", "verification plan"}), is_named_as_plan=True
        ),
        marks={**_TICKS, "in_progress": "/"},
    ),
    Dialect(
        "planning-with-files",
        "planning-with-files",
        path=r"/task_plan\.md$",
        fingerprint=Fingerprint(("current phase",), title=r"(?i)Task Plan:", headings=frozenset({"current phase"})),
        marks=_TICKS,
        also_reads=_USUAL,
        statuses={"pending": "pending", "in_progress": "in_progress", "done": "complete"},
        steps=("headings", "boxes of work", "numbered"),
        logs=("current phase", "status", "errors encountered"),
    ),
    Dialect("copilot", "Copilot", path=r"/plans/[^/]+\.prompt\.md$"),
    Dialect(
        "plannotator",
        "Plannotator",
        fingerprint=Fingerprint((":::question",), line_start=":::question", has_no_input=True),
    ),
)
