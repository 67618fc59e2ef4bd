"""OpenSpec itself reads back what we wrote."""

import json
import os
import subprocess

from support import ROOT, program, workdoc

TASKS = "## 1. Store\n\n- [ ] 1.1 Table\n- [~] 1.2 Route\n-[ ] 1.3 Page\n1. [] 1.4 Docs\n- [1] 1.5 Index\n"


def test_it_counts_the_same_tasks_before_and_after_we_tick_them(tmp_path):
    path = tmp_path / "openspec/changes/add-tags/tasks.md"
    path.parent.mkdir(parents=True)
    path.write_text(TASKS)
    command = [program("node"), program(str(ROOT / "tests/formatters/node_modules/.bin/openspec")), "list", "--json"]
    offline = {"OPENSPEC_TELEMETRY": "0", "OPENSPEC_NO_UPDATE_CHECK": "1"}
    for done, name in enumerate(["1.2", "1.3", "1.4"], 1):
        assert workdoc("step", path, name, "done", cwd=tmp_path).returncode == 0
        listed = subprocess.run(command, cwd=tmp_path, env=os.environ | offline, capture_output=True, check=True)
        [change] = json.loads(listed.stdout)["changes"]
        [plan] = json.loads(workdoc("status", "--format", "json", cwd=tmp_path).stdout)
        assert {"done": change["completedTasks"], "total": change["totalTasks"], "skipped": 0} == plan["progress"]
        assert plan["progress"] == {"done": done, "total": 5, "skipped": 0}
