"""Makes the README's screenshots. Run it with `make screenshots`."""

import json
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from support import EXAMPLES, ROOT, fork, program, sh, workdoc
from support.code_server import open_vscode
from workdoc_grammar.plan import parse

IMAGES = ROOT / "docs" / "images"
SETTINGS = {
    "window.autoDetectColorScheme": True,
    "window.commandCenter": False,
    "window.title": "${activeEditorShort}",
    "workbench.layoutControl.enabled": False,
    "breadcrumbs.enabled": False,
    "editor.stickyScroll.enabled": False,
    "workbench.tree.indent": 14,
    "workbench.tree.renderIndentGuides": "none",
    "editor.cursorBlinking": "solid",
}
JOBS = 'def run(job):\n    """Runs one export."""\n    return job()\n'
TRIES = """    for tries_left in (2, 1, 0):
        try:
            return job()
        except Exception:
            if not tries_left:
                raise
"""
RETRY = """# Try a failed export again

## Steps

- [ ] 1. Edit `jobs.py`: make `run` try again
  - Verify: `python3 -B -c 'import jobs'`
- [ ] 2. Create `README.md`, which says so
  - Verify: `grep three README.md`

## Forks

"""


def widen_side_bar(page, pixels):
    box = page.locator(".part.sidebar").bounding_box()
    edge = box["x"] + box["width"]
    page.mouse.move(edge, 500)
    page.mouse.down()
    page.mouse.move(edge + pixels, 500, steps=3)
    page.mouse.up()


def shoot(code, name, schemes):
    for scheme in schemes:
        code.page.emulate_media(color_scheme=scheme)
        code.page.locator(f".monaco-workbench.{'vs' if scheme == 'light' else 'vs-dark'}").wait_for()
        code.page.wait_for_timeout(2000)  # Colouring and scroll bars give no sign of being done.
        code.page.screenshot(path=IMAGES / f"{name}-{scheme}.png")


def revised_plan(project):
    """After a comment, and the revision that it led to."""
    path = project / "export.workdoc.md"
    path.write_text("# Move large exports to a background job\n\nFinished files are kept for a week.\n\n## Forks\n")

    def apply(*operations):
        assert workdoc("apply", path, stdin=json.dumps({"operations": operations})).returncode == 0

    advice = {"choice": "A", "reason": "It needs no new service."}
    apply(
        {"op": "ask", "title": "How often is a failed job tried?", "options": ["Three times.", "Once."]},
        {
            "op": "ask",
            "title": "Where do jobs wait?",
            "options": ["A table in Postgres.", "A Redis list."],
            "recommendation": advice,
        },
    )
    workdoc("answer", path, 1, "A", "--resolution", "Three times.")
    workdoc("comment", path, "They hold personal data. A day is plenty", "--on", "a week")
    ref = parse(path.read_text("utf-8")).comments[0].ref
    apply(
        {"op": "revise", "for": ref, "old": "a week", "new": "a day, and then deleted"},
        {"op": "respond", "comment": ref, "text": "Changed. Shall the link expire with the file?"},
    )
    return path


def finished_work(project):
    """Two proved steps, a file that the plan does not name, and a comment on a line."""
    path = project / "retry.workdoc.md"
    (project / "jobs.py").write_text(JOBS)
    (project / "settings.toml").write_text("[jobs]\nworkers = 2\n")
    sh(project, "git init -q; git config user.name Ada; git add .; git commit -qm start")
    path.write_text(RETRY + fork(1, title="How often is a failed job tried?").replace("The first way.", "Three times."))

    def run(*arguments):
        workdoc(*arguments, cwd=project)

    run("answer", path, 1, "A", "--resolution", "Three times, and then `run` gives up.")
    run("approve", path)
    run("next", path)
    (project / "jobs.py").write_text(JOBS.replace("    return job()\n", TRIES))
    run("next", path)
    (project / "README.md").write_text("A failed job is tried three times.\n")
    (project / "settings.toml").write_text("[jobs]\nworkers = 8\n")
    run("next", path)
    run("comment", path, "Catch only a timeout.", "--at", "jobs.py:6")
    return path


def main():
    IMAGES.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        open_vscode(Path(folder), settings=SETTINGS, size=(1200, 680), scale=1.5) as code,
    ):
        path = Path(shutil.copy(EXAMPLES / "export.workdoc.md", code.project))
        code.command("Workdoc: Focus on Plans View")
        widen_side_bar(code.page, 115)
        code.open(path)
        expect(code.status).to_be_visible()
        code.row("Settled").click()
        code.open(path)
        code.chord("n")
        expect(code.editor.locator(".codelens-decoration", has_text="Accept B")).to_be_visible()
        expect(code.editor.locator(".squiggly-warning").first).to_be_attached()
        code.page.mouse.move(0, 400)
        shoot(code, "vscode", ["dark"])

        code.reset()
        code.command("View: Close Primary Side Bar")
        code.page.set_viewport_size({"width": 860, "height": 860})
        code.open(revised_plan(code.project))
        expect(code.status).to_be_visible()
        expect(code.open_review().locator("ins").first).to_be_visible()
        shoot(code, "review", ["dark"])

        code.reset()
        (code.bin / "git").symlink_to(program("git"))
        code.page.set_viewport_size({"width": 860, "height": 980})
        code.open(finished_work(code.project))
        expect(code.status).to_be_visible()
        expect(code.open_review().locator(".remarks")).to_be_visible()
        shoot(code, "work", ["light", "dark"])


if __name__ == "__main__":
    main()
