"""Makes the README's screenshots. Run it with `make screenshots`."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from support import EXAMPLES, ROOT
from support.code_server import open_vscode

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


def widen_side_bar(page, pixels):
    box = page.locator(".part.sidebar").bounding_box()
    edge = box["x"] + box["width"]
    page.mouse.move(edge, 500)
    page.mouse.down()
    page.mouse.move(edge + pixels, 500, steps=3)
    page.mouse.up()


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
        for scheme, theme in (("light", "vs"), ("dark", "vs-dark")):
            code.page.emulate_media(color_scheme=scheme)
            code.page.locator(f".monaco-workbench.{theme}").wait_for()
            code.page.wait_for_timeout(2000)  # Colouring and scroll bars give no sign of being done.
            code.page.screenshot(path=IMAGES / f"vscode-{scheme}.png")


if __name__ == "__main__":
    main()
