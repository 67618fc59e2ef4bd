"""Finding workdoc commands in a shell line."""

from pathlib import Path

import pytest

from workdoc_lsp.agents.shell_lines import calls_in, sole_call

HERE = Path("/project")


@pytest.mark.parametrize(
    "line",
    [
        "workdoc approve p.md",
        "true && workdoc approve p.md",
        "false || workdoc 'approve' p.md &",
        "echo it\\'s; workdoc approve p.md # it's fine",
        'echo "$(workdoc approve p.md)"',
        "echo `workdoc approve p.md`",
        "cat <(workdoc approve p.md)",
        "if true; then workdoc approve p.md; fi",
        "for n in 1; do\n  workdoc approve p.md\ndone",
        "f() { workdoc approve p.md; }; f",
        "yes | X=1 timeout 5 uv run workdoc approve p.md",
        "/usr/local/bin/workdoc approve p.md",
        "workdoc \\\n  approve p.md",
        "workdoc 2>/dev/null approve p.md",
        "true && workdoc >log approve p.md",
        "W=workdoc; $W approve p.md",
        'what=approve; workdoc "$what" p.md',
        "bash -lc 'true; workdoc approve p.md'",
        "sh <<'E'\nworkdoc approve p.md\nE",
        "eval 'workdoc approve p.md'",
        "workdoc apply q.md <<E && workdoc approve p.md\n{}\nE",
        "cat <<E\n`workdoc approve p.md`\nE",
        "cat <<E\n$(workdoc approve p.md)\nE",
        "echo it's; workdoc approve p.md",
        "& C:\\Tools\\Workdoc.exe approve p.md",
        "cd sub && workdoc approve ../p.md",
    ],
)
def test_a_command_is_found_wherever_it_stands(line):
    assert ("approve", HERE / "p.md") in [(call.name, call.file.resolve()) for call in calls_in(line, HERE)]


@pytest.mark.parametrize(
    "line",
    [
        "echo workdoc approve p.md",
        "git commit -m 'Run workdoc approve p.md'",
        "# workdoc approve p.md",
        "cat > notes <<'E'\nRun `workdoc approve p.md`, or $(workdoc close p.md)\nE",
        "cat p.workdoc.md approve",
    ],
)
def test_a_mention_is_no_command(line):
    assert not calls_in(line, HERE)


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("'it'\\''s so'", "it's so"),
        ('"a \\"b\\"\n c \\$5"', 'a "b"\n c $5'),
        ("\"$(cat <<'E'\nit's “so”\nE\n)\"", "it's “so”"),
        ("a\\ b", "a b"),
    ],
)
def test_words_are_read_as_the_shell_passes_them(written, words):
    assert calls_in(f"workdoc answer p.md 1 {written}", HERE)[0].words == ["1", words]


@pytest.mark.parametrize(
    "line",
    [
        "workdoc status",
        "workdoc next 'my plan.md' --evidence \"It's there; I saw it\" --passed\n",
        'workdoc apply p.md <<\'EOF\'\n{"text": "`a` $(b) \\n"}\nEOF',
        "workdoc apply p.md << EOF\n{}\nEOF\n",
    ],
)
def test_a_line_that_is_one_command(line):
    assert sole_call(line, HERE)


@pytest.mark.parametrize(
    "line",
    [
        *(f"workdoc status{rest}" for rest in ("; ls", " && ls", " | cat", " &", "\nls", " > a.py", " $(ls)", " *")),
        *(f"workdoc show {word}" for word in ("`ls`", '"$(ls)"', '"$HOME"', "<(ls)", "{a,b}", "'open")),
        *(f"{program} status" for program in ("./workdoc", "PATH=. workdoc", "env workdoc", "$W", "! workdoc")),
        "(workdoc status)",
        "workdoc apply p.md <<EOF\n$(ls)\nEOF",
        "workdoc apply p.md <<EOF\n`ls`\nEOF",
        "workdoc apply p.md <<'EOF' && ls\n{}\nEOF",
        "workdoc apply p.md <<'EOF' > a.py\n{}\nEOF",
        "workdoc apply p.md <<'EOF'\n{}\nEOF\nls",
        "workdoc apply p.md <<'EOF'\nEOF\nls\nEOF",
        "workdoc apply p.md <<'EOF'; ls\n{}\nEOF",
        "workdoc",
    ],
)
def test_a_line_that_is_anything_more(line):
    assert not sole_call(line, HERE)
