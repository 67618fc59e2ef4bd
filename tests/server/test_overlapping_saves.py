"""The editor's own save is never taken for another program's write, which would be merged in and double the words."""

import pytest

from support import fork
from workdoc_grammar.plan import parse
from workdoc_lsp.server.state import disk as disk_module
from workdoc_lsp.server.state.disk import Disk

EMPTY, BEGUN, LONGER, WHOLE = (parse(fork(1, words)) for words in ("", "only", "only on", "only on Fridays"))


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "plan.workdoc.md"
    path.write_text(EMPTY.text, "utf-8")
    return path


@pytest.fixture
def disk(path):
    disk = Disk(path, EMPTY)
    disk.changed(EMPTY, BEGUN)
    return disk


def test_a_save_that_is_written_after_the_next_has_begun(path, disk):
    disk.will_save(BEGUN)
    disk.changed(BEGUN, LONGER)
    disk.will_save(LONGER)
    path.write_text(BEGUN.text, "utf-8")
    assert disk.news() is None


def test_a_save_that_is_written_after_the_one_before_was_reported(path, disk):
    disk.will_save(BEGUN)
    disk.will_save(BEGUN)
    path.write_text(BEGUN.text, "utf-8")
    disk.saved(BEGUN)
    disk.changed(BEGUN, LONGER)
    disk.changed(LONGER, WHOLE)
    path.write_text(LONGER.text, "utf-8")
    assert disk.news() is None


def test_a_save_that_takes_long(path, disk, monkeypatch):
    monkeypatch.setattr(disk_module, "_SAVE_SECONDS", -1)
    disk.will_save(BEGUN)
    disk.changed(BEGUN, LONGER)
    disk.changed(LONGER, WHOLE)
    path.write_text(LONGER.text, "utf-8")
    assert disk.news() is None


def test_going_back_to_an_earlier_save_is_news(path, disk):
    disk.will_save(BEGUN)  # This one fails, and is never reported.
    for plan in (LONGER, WHOLE):
        disk.changed(BEGUN, plan)
        disk.will_save(plan)
        path.write_text(plan.text, "utf-8")
        disk.saved(plan)
    path.write_text(LONGER.text, "utf-8")
    assert disk.news()[1] == LONGER.text


def test_a_save_that_was_never_announced(path, disk):
    disk.changed(BEGUN, LONGER)
    path.write_text(LONGER.text, "utf-8")
    disk.changed(LONGER, WHOLE)
    disk.saved(WHOLE)
    assert (disk.news(), disk.base) == (None, LONGER)
