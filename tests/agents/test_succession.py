"""One conversation leaves a plan while its successor begins to wait on it."""

from support import fork
from workdoc_lsp.handover.holder import Agent, HolderRecord
from workdoc_lsp.store.state import Store, identity


def test_leaving_does_not_end_a_wait_that_has_begun_meanwhile(tmp_path, monkeypatch):
    (path := tmp_path / "a.workdoc.md").write_text(fork(1), "utf-8")
    old, new = (Agent("Claude Code", conversation=name, pid=None) for name in ("old", "new"))
    leaving, waiting, update = HolderRecord(identity(path)), HolderRecord(identity(path)), Store.update
    leaving.renew(old)

    def overtaken(store, change):
        monkeypatch.setattr(Store, "update", update)
        waiting.take(new)
        return update(store, change)

    monkeypatch.setattr(Store, "update", overtaken)
    leaving.vacate("old")
    assert waiting.keep(new) == "kept"
