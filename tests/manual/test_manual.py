import re

import pytest

from manual.generate import pages
from support import ROOT

MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def links(path):
    """Each link within the repository, as a file and a fragment."""
    text = re.sub(r"```.*?```|`[^`\n]*`", "", path.read_text("utf-8"), flags=re.S)
    for target, fragment in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        yield (path.parent / target if target else path), fragment


def test_the_generated_pages_are_current():
    stale = [path.name for path, text in pages().items() if path.read_text("utf-8") != text]
    assert not stale, "run `make docs`"


@pytest.mark.parametrize("path", [*MANUAL, ROOT / "CHANGELOG.md"], ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, fragment in links(path):
        assert target.exists()
        headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M) if fragment else [""]
        assert fragment in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    assert {target for target, _ in links(MANUAL[0])} >= set(MANUAL[1:])
