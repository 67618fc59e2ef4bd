"""Random typing, undo, saves and outside writes in a real editor lose no word and move no answer."""

import random
import re
from itertools import count

import pytest

from support.neovim import ENABLE, Neovim
from support.waiting import text_of
from workdoc_grammar.plan import parse

PASSES_ON_COMMAND = 'vim.lsp.config("workdoc", { settings = { workdoc = { agent = { onSave = "off" } } } })\n'


def asking(name):
    return f"### ❗ 1. About {name}?\n\n- **A.** Yes to {name}.\n- **B.** No to {name}.\n\n#### Input\n\n---\n\n"


class Session:
    """The person and their agent, and what each has said."""

    def __init__(self, editor, path, chance):
        self.editor, self.path, self.chance = editor, path, chance
        self.numbers = count(1)
        self.typed = {}
        """Each word of the person's, with the title under which they typed it."""
        self.meant = {}
        """By title, the text of the option whose letter they typed."""
        self.written = set()

    def type(self):
        plan = parse(self.editor.text)
        if not (forks := [each for each in plan.forks if each.state != "settled" and each.title not in self.meant]):
            return
        fork = self.chance.choice(forks)
        if fork.words or self.chance.random() < 0.5:
            self.typed[word := f"mine{next(self.numbers)}x"] = fork.title
        else:
            word, self.meant[fork.title] = "A", fork.options[0].text
        # By a search, since a merge may move the lines at any moment.
        self.editor.type(f"gg/{fork.title}<CR>/^#### Input<CR>o{word}<Esc>")

    def undo(self):
        self.catch_up()
        before = self.editor.text
        self.editor.type("u")
        self.catch_up()
        forks = {each.title: each for each in parse(self.editor.text).forks}
        gone = [word for word in self.typed if word not in self.editor.text]
        unsaid = [title for title in self.meant if not forks[title].words]
        assert len(gone + unsaid) <= 1, before
        self.typed = {word: title for word, title in self.typed.items() if word not in gone}
        self.meant = {title: text for title, text in self.meant.items() if title not in unsaid}

    def save(self):
        """Neovim asks where the server is too late for it. Then the person waits for the merge, and insists."""
        self.editor.nvim.vars["saved"] = False
        self.editor.nvim.input(":w | let g:saved = 1<CR>")
        self.editor.wait(lambda: self.is_asked() or self.editor.nvim.vars["saved"])
        if self.is_asked():
            self.editor.nvim.input("n<CR>")
            self.editor.wait(self.has_every_write)
            self.editor.type(":w!<CR>")

    def is_asked(self):
        return self.editor.nvim.api.get_mode()["mode"] == "r?"

    def write(self):
        head, *forks = re.split(r"(?m)^(?=### )", self.path.read_text("utf-8"))
        self.written.add(word := f"theirs{next(self.numbers)}x")
        at, way = self.chance.randrange(len(forks)), self.chance.choice(["note", "add", "swap", "move"])
        if way == "add":
            forks.insert(at, asking(word))
        elif way == "move":
            forks.insert(0, forks.pop(at))
        elif way == "swap":
            forks[at] = re.sub(r"(\*\*A\.\*\* )(.*)(\n- \*\*B\.\*\* )(.*)", r"\1\4\3\2", forks[at])
        numbered = (re.sub(r"\d+\.", f"{number}.", each, count=1) for number, each in enumerate(forks, 1))
        self.path.write_text(f"{head}A note, {word}.\n\n{''.join(numbered)}", "utf-8")
        if self.chance.random() < 0.6:
            self.catch_up()

    def catch_up(self):
        """Until the buffer has every write. Where the server's edit leaves it like the file, that is saved."""

        def is_saved():
            return self.editor.text.rstrip() != self.path.read_text("utf-8").rstrip() or not self.editor.modified

        if not self.has_every_write():
            self.editor.wait(lambda: self.has_every_write() and is_saved())

    def has_every_write(self):
        text = self.editor.text
        return all(word in text for word in self.written)


@pytest.mark.parametrize("seed", range(6))
def test_no_word_is_lost_and_no_answer_moves(tmp_path, seed):
    (tmp_path / ".git").mkdir()
    path = tmp_path / "a.workdoc.md"
    forks = (asking(name).replace("1.", f"{number}.") for number, name in enumerate(["tea", "milk", "jam"], 1))
    path.write_text(f"# Plan\n\n{''.join(forks)}", "utf-8")
    with Neovim(tmp_path, ENABLE + PASSES_ON_COMMAND) as editor:
        editor.open(path)
        session = Session(editor, path, chance := random.Random(seed))
        for step in chance.choices([session.type, session.undo, session.save, session.write], [5, 2, 2, 4], k=30):
            step()
        session.save()
        editor.type(":Workdoc pass<CR>")
        editor.wait(
            lambda: any(re.search("[Ss]till open|is settled|need.? a model|Nothing new", m) for m in editor.messages)
        )
        editor.wait(lambda: not editor.modified)
    text = text_of(path)
    forks = {each.title: each for each in parse(text).forks}
    assert len(forks) == text.count("### ❗") + text.count("### ✅")
    assert all(text.count(f"A note, {word}.") == 1 for word in session.written)
    assert all(text.count(word) == 1 and word in " ".join(forks[title].words) for word, title in session.typed.items())
    assert all(forks[title].words == ["A"] for title in session.meant)
    assert all(each.choice.text == session.meant[title] for title, each in forks.items() if each.state == "settled")
