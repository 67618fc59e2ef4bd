"""`workdoc check`: prints the findings in plans, and applies safe fixes."""

from collections import Counter
from pathlib import Path
from unicodedata import combining, east_asian_width

import click

from workdoc_grammar.markdown.text import Span, bare, counted
from workdoc_grammar.plan import Plan
from workdoc_lsp.cli.annotations import annotation
from workdoc_lsp.cli.plans import PATH, finder, read_standard_input
from workdoc_lsp.cli.terminal import FAILED, UNREADABLE, paint, safe, show, show_json
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.memory.finding_plans import NOT_A_PLAN, STDIN, Finder, Found
from workdoc_lsp.store.project import name_in_repository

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
    current folder. Dormant and closed plans are checked only if you name them. Exits with 1
    if there is a warning or an error.
    """
    if fix and STDIN in paths:
        raise click.UsageError("--fix needs a file; it cannot write to standard input.")
    search = finder()
    every = list(search.plans(paths, read_standard_input))
    plans = _live_or_named(every, paths)
    if fix and search.had_errors:
        show("Nothing was fixed, because of the error above.", err=True)
    elif fix:
        plans = [_fixed(found, search) for found in plans]
    results = [(found, finding) for found in plans for finding in found.findings]
    if style == "json":
        show_json([_as_json(found.path, finding) for found, finding in results])
    elif style == "github":
        for found, finding in results:
            show(_as_annotation(found.path, finding))
    else:
        for found, finding in results:
            _show_finding(found, finding)
        for path in search.passed_over:
            show(safe(f"{path}: {NOT_A_PLAN}."), err=True)
        if every or not (search.had_errors or search.passed_over):
            show(_summary(len(plans), len(every) - len(plans), [finding for _, finding in results]))
    serious = any(finding.is_serious for _, finding in results)
    context.exit(UNREADABLE if search.had_errors else FAILED if serious else 0)


def _live_or_named(plans: list[Found], paths: tuple[Path, ...]) -> list[Found]:
    if all(found.path in paths for found in plans):
        return plans
    from workdoc_lsp.agents.overview import Overview  # It starts git, which a check of one file need not.

    overview = Overview()
    return [found for found in plans if found.path in paths or overview.life(found) == "live"]


def _fixed(found: Found, search: Finder) -> Found:
    # Not at the top, so that a plain check starts without asyncio.
    from workdoc_lsp.cli.running import run_async
    from workdoc_lsp.lint.fixing import fix
    from workdoc_lsp.memory.branches import branches_of

    try:
        plan, count, obstacle = run_async(fix(found.target, found.project, branches_of(found.path, found.plan)))
    except WorkspaceError as error:
        search.fail(error)
        return found
    if obstacle:
        show(safe(f"Nothing was fixed in {found.path}, for its merge conflict: {obstacle}."), err=True)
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
    level, place = _GITHUB_LEVELS.get(str(finding.severity), "notice"), finding.span
    file = name_in_repository(path)
    return annotation(level, file, finding.message, line=place.line + 1, col=place.column + 1, title=finding.code)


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


def _summary(plans: int, quiet: int, findings: list[Finding]) -> str:
    left_out = f" Left out {counted(quiet, 'plan')} that {'is' if quiet == 1 else 'are'} dormant or closed." * bool(
        quiet
    )
    if not plans:
        return f"No {'live ' * bool(quiet)}plans found.{left_out}"
    counts = Counter(str(finding.severity) for finding in findings)
    parts = [counted(counts[level], "note" if level == "information" else level) for level in _COLOURS if counts[level]]
    return f"{', '.join(parts) or 'No findings'} in {counted(plans, 'plan')}.{left_out}"
