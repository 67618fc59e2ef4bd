"""Plays random histories with real git. Each change is known to be ours or a colleague's, and the gate must agree."""

import random

import pytest

from support import sh, workdoc
from workdoc_lsp.agents.setup import only_installed
from workdoc_lsp.gate.asking import measure_drift
from workdoc_lsp.memory.finding_plans import plan_at
from workdoc_lsp.store.project import Project

FILES = "abcdefgh"
PLAN = "# Plan\n\n## Files\n\n- Unchanged: `src/`\n\n## Steps\n\n- [ ] 1. Think\n"
START = f"""
git init -q --bare -b main origin; git clone -q origin ours 2>/dev/null; cd ours
git switch -qC main; git config user.name ada
mkdir src; for name in {" ".join(FILES)}; do seq 20 > src/$name; done
git add .; git commit -qm start; git push -qu origin main; git remote set-head origin main
git clone -q ../origin ../theirs
"""
AS_COLLEAGUE = "export GIT_AUTHOR_NAME=bob GIT_COMMITTER_NAME=bob; cd ../theirs; git pull -q --no-rebase --no-edit"
KEEP = "git commit -qam kept --allow-empty"
MOVES = {
    "commit": "{edit}; git commit -qam work",
    "commit as an agent": "{edit}; GIT_AUTHOR_NAME=agent git commit -qam work",
    "edit": "{edit}",
    "restore": "{restore}; git commit -qam restore --allow-empty",
    "colleague": f"({AS_COLLEAGUE}; {{theirs}}; git commit -qam theirs; git push -q)",
    "colleague's branch": f"({AS_COLLEAGUE}; git switch -qC side; {{theirs}}; git commit -qam theirs; "
    "git switch -q main; git merge -q --no-ff -m merge side; git push -q)",
    "rebase": f"{KEEP}; git fetch -q; git rebase -q origin/main",
    "merge": f"{KEEP}; git fetch -q; git merge -q --no-edit origin/main",
    "pull": f"{KEEP}; git pull -q --rebase origin main",
    "squash": f"{KEEP}; git reset -q --soft $(git merge-base HEAD origin/main); git commit -qm all --allow-empty",
}
PUSH = f"{KEEP}; git pull -q --no-rebase --no-edit; git push -q"


def with_line(name, line, text):
    """The two sides change lines that are far apart, so git merges them."""
    return f"sed -i.old '{line}s/.*/{text}/' src/{name}; rm src/{name}.old"


@pytest.mark.parametrize("seed", range(16))
def test_the_gate_knows_whose_each_change_is(seed, tmp_path):
    chance, root, ours = random.Random(seed), tmp_path / "ours", set()
    is_on_trunk = seed % 2 == 0
    sh(tmp_path, START + ("" if is_on_trunk else "git switch -qc work\n"))
    if chance.random() < 0.5:  # A commit from before the work began is not its own.
        sh(root, f"{with_line(chance.choice(FILES), 10, 'earlier')}; git commit -qam earlier")
    (root / "a.workdoc.md").write_text(PLAN)
    assert workdoc("approve", "a.workdoc.md", cwd=root).returncode == 0
    moves, played = MOVES | ({"push": PUSH} if is_on_trunk else {}), []
    for turn in range(12):
        move, name = chance.choice([*moves, "colleague"]), chance.choice(FILES)
        name = chance.choice(sorted(ours)) if move == "restore" and ours else name
        edits = {"edit": with_line(name, 1, f"ours {turn}"), "restore": with_line(name, 1, "1")}
        sh(root, moves[move].format(**edits, theirs=with_line(name, 20, f"theirs {turn}")))
        ours = ours - {name} if move == "restore" else ours | {name} if "{edit}" in moves[move] else ours
        played.append(f"{move} {name}")
        _, drift = measure_drift(plan_at(root / "a.workdoc.md", Project(root)), only_installed)
        assert drift.forbidden == [f"src/{each}" for each in sorted(ours)], played
