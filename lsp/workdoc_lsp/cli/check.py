"""`workdoc check`."""

from collections import Counter
from pathlib import Path
from unicodedata import combining, east_asian_width

import click

from workdoc_grammar.plan import Plan
from workdoc_grammar.text import Span, bare, counted
from workdoc_lsp.cli.plans import NOT_A_PLAN, PATH, STDIN, Finder, Found, change_plan
from workdoc_lsp.cli.terminal import FAILED, UNREADABLE, paint, safe, show, show_json
from workdoc_lsp.rules import engine
from workdoc_lsp.rules.rule import Finding
from workdoc_lsp.workspace.errors import WorkspaceError

_COLOURS = {"error": "red", "warning": "yellow", "information": "blue", "hint": "cyan"}
_GITHUB_LEVELS = {"error": "error", "warning": "warning"}
_EXCERPT_WIDTH = 110


@click.command("check")
@click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]...")
@click.option("--format", "style", type=click.Choice(["text", "json", "github"]), default="text", help="How to print.")
@click.option("--fix", is_flag=True, help="Apply the fixes that decide nothing, such as a missing Input or marker.")
@click.pass_context
def check(context: click.Context, paths: tuple[Path, ...], style: str, fix: bool) -> None:
    """Report what is open or wrong in plans.

    A PATH is a file, a folder (walked with .gitignore respected), or - for standard input. The default is the
    current folder. Exits with 1 if there is a warning or an error.
    """
    if fix and STDIN in paths:
        raise click.UsageError("--fix needs a file; it cannot write to standard input.")
    finder = Finder()
    plans = list(finder.plans(paths))
    if fix and finder.had_errors:
        show("Nothing was fixed, because of the error above.", err=True)
    elif fix:
        plans = [_fixed(found, finder) for found in plans]
    results = [(found, finding) for found in plans for finding in found.project.check(found.plan)]
    if style == "json":
        show_json([_as_json(found.path, finding) for found, finding in results])
    elif style == "github":
        for found, finding in results:
            show(_as_annotation(found.path, finding))
    else:
        for found, finding in results:
            _show_finding(found, finding)
        for path in finder.passed_over:
            show(safe(f"{path}: {NOT_A_PLAN}."), err=True)
        if plans or not (finder.had_errors or finder.passed_over):
            show(_summary(len(plans), [finding for _, finding in results]))
    serious = any(finding.severity in ("error", "warning") for _, finding in results)
    context.exit(UNREADABLE if finder.had_errors else FAILED if serious else 0)


def _fixed(found: Found, finder: Finder) -> Found:
    count = 0

    def apply(plan: Plan) -> Plan:
        nonlocal count
        plan, count = engine.apply_safe_fixes(plan, found.project.severities)
        return plan

    try:
        plan = change_plan(found, apply)
    except WorkspaceError as error:
        finder.fail(error)
        return found
    if count:
        show(safe(f"Fixed {counted(count, 'finding')} in {found.path}."), err=True)
    return found._replace(plan=plan)


def _as_json(path: Path, finding: Finding) -> dict[str, object]:
    return {
        "path": str(path),
        "line": finding.span.line + 1,
        "column": finding.span.column + 1,
        "code": finding.code,
        "severity": finding.severity,
        "message": finding.message,
    }


def _as_annotation(path: Path, finding: Finding) -> str:
    def data(text: str) -> str:
        return safe(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))

    file = data(path.as_posix()).replace(":", "%3A").replace(",", "%2C")
    place = f"file={file},line={finding.span.line + 1},col={finding.span.column + 1},title={finding.code}"
    return f"::{_GITHUB_LEVELS.get(str(finding.severity), 'notice')} {place}::{data(finding.message)}"


def _show_finding(found: Found, finding: Finding) -> None:
    colour = _COLOURS[str(finding.severity)]
    place = paint(f"{found.path}:{finding.span.line + 1}:{finding.span.column + 1}:", bold=True)
    show(f"{place} {paint(f'{finding.severity}[{finding.code}]', fg=colour, bold=True)} {safe(finding.message)}")
    _show_excerpt(found.plan, finding.span, "^", colour)
    if finding.sides:
        _show_excerpt(found.plan, found.plan.line_span(finding.sides[1].line), "-", "blue")
    show()


def _show_excerpt(plan: Plan, span: Span, underline: str, colour: str) -> None:
    skipped = span.column - 20 if span.column > _EXCERPT_WIDTH - 30 else 0
    whole = bare(plan.line(span.line)).replace("\t", " ")
    text = whole[skipped : skipped + _EXCERPT_WIDTH]
    start, end = span.column - skipped, span.end_column - skipped
    more = "…" if len(whole) > skipped + _EXCERPT_WIDTH else ""
    show(f"{paint(f'{span.line + 1:>5} |', dim=True)} {safe(text)}{more}")
    marks = underline * max(_cells(text[start:end]), 1)
    show(f"{paint('      |', dim=True)} {' ' * _cells(text[:start])}{paint(marks, fg=colour)}")


def _cells(text: str) -> int:
    return sum(0 if combining(letter) else 2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def _summary(plans: int, findings: list[Finding]) -> str:
    if not plans:
        return "No plans found."
    counts = Counter(str(finding.severity) for finding in findings)
    parts = [counted(counts[level], "note" if level == "information" else level) for level in _COLOURS if counts[level]]
    return f"{', '.join(parts) or 'No findings'} in {counted(plans, 'plan')}."
