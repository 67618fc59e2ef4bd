"""Reading a plan in VS Code's review: its links, images and diagrams. One window serves all."""

import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from support.vscode import on_disk
from support.waiting import until

pytestmark = [pytest.mark.xdist_group("vscode-daily"), pytest.mark.timeout(600)]

PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="20">{}</svg>'
FILLER = "".join(f"Paragraph {number}.\n\n" for number in range(60))


@pytest.fixture
def site():
    """A web server's address, and the paths that it has been asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_links_open_the_projects_files_and_places_in_the_page(code):
    (code.project / "app.py").write_text("a = 1\nb = 2\nc = 3\n")
    (code.folder / "outside.txt").touch()
    links = "`app.py:3`, `later.py`, [out](../outside.txt), [run](command:workbench.action.closeAllEditors)"
    code.open_plan(f"# Plan\n\n{links}, [down](#the-end).\n\n## Middle\n\n{FILLER}## The end\n\n{FILLER}")
    page = code.open_review()
    expect(page.get_by_role("link")).to_have_text(["app.py:3", "down"])
    (code.project / "later.py").touch()
    expect(page.get_by_role("link")).to_have_text(["app.py:3", "later.py", "down"])

    page.get_by_role("link", name="down").press("Enter")
    expect(page.get_by_role("heading", name="The end")).to_be_in_viewport()
    page.get_by_role("button", name="Contents").click()
    expect(page.locator("#contents :focus")).to_have_text("The end")
    page.locator("#contents").get_by_text("Middle").click()
    expect(page.get_by_role("heading", name="Middle")).to_be_in_viewport()
    expect(page.locator("#contents")).to_be_hidden()

    page.get_by_role("link", name="app.py").click()
    code.expect_line(3)
    expect(code.tab).to_have_text([re.compile("plan"), "app.py"])


def test_pictures_are_drawn_and_nothing_is_fetched_until_a_link_is_clicked(code, site):
    address, asked = site
    (code.project / "own.svg").write_text(PICTURE.format(40, f'<image href="{address}/inner.png"/>'))
    (code.folder / "outside.svg").write_text(PICTURE.format(50, ""))
    (code.project / "linked.svg").symlink_to(code.folder / "outside.svg")
    images = f"![own](own.svg) ![linked](linked.svg) ![far]({address}/far.png) <img src={address}/tag.png>"
    diagram = f'graph LR\n  A["<img src={address}/label.png>"] --> B\n  click B "{address}/click"'
    path = code.open_plan(f"# Plan\n\nIntro.\n\n## Pictures\n\n{images}\n\n")
    loaded = []
    code.page.on("request", lambda request: loaded.append(request.url))
    page = code.open_review()
    expect(page.locator("img")).to_have_js_property("naturalWidth", 40)
    (code.project / "own.svg").write_text(PICTURE.format(60, ""))
    expect(page.locator("img")).to_have_js_property("naturalWidth", 60)
    assert not any("mermaid" in url for url in loaded)

    with path.open("a") as plan:
        plan.write(f"```mermaid\n{diagram}\n```\n\n```mermaid\ngraph LR\n  A[ --> B\n```\n")
    expect(page.locator(".diagram > img")).to_be_visible()
    expect(page.locator(".diagram[data-failure] pre")).to_have_text("graph LR A[ --> B")
    assert any("mermaid" in url for url in loaded)
    page.locator(".diagram > img").click()
    code.press("c")
    code.type("Why B?")
    code.press("Enter")
    on_disk(path, '/click"\n```\n\n> ❗ **Comment:** Why B?')
    assert asked == []

    with code.page.context.expect_page() as opened:
        page.get_by_role("link", name="far").click()
    until(lambda: asked)
    opened.value.close()
