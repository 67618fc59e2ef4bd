"""Scores the prompt. This calls a model, and costs what that costs. From `tests/`:

python -m evals.run --backend claude        any backend of `workdoc pass`
python -m evals.run --prompts FOLDER        write each scenario's project and prompt.txt there, for any other model
python -m evals.run --replies FOLDER        score the reply.json that it left beside each prompt

The prompts are in `lsp/workdoc_lsp/passes/prompts/`. Each scenario is a model-written, model-labelled plan, and
`judge.py` checks mechanically what a pass leaves of it. With `--replies`, a model gets no second try at refusals.

Only `held_out_scenarios.py` says anything of unseen plans: the others were written by the prompt's author, or the
prompt was revised with them in view. Scores are in docs/measurements.md.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from evals.judge import faults
from evals.scenarios import SCENARIOS
from support import workdoc

PLAN = "plan.workdoc.md"


def lay_out(scenario, folder):
    for name, text in {scenario.path: scenario.earlier or scenario.plan, ".workdoc.toml": "", **scenario.files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    if scenario.earlier:
        workdoc("apply", scenario.path, cwd=folder, stdin='{"operations": []}')
        (folder / scenario.path).write_text(scenario.plan, encoding="utf-8")


def score(name, *command, stdin=""):
    with tempfile.TemporaryDirectory() as folder:
        lay_out(SCENARIOS[name], Path(folder))
        done = workdoc(*command, cwd=folder, stdin=stdin, timeout=None)
        failure = [done.stderr.strip()] if done.returncode else []
        return failure + faults(SCENARIOS[name], Path(folder, SCENARIOS[name].path).read_text(encoding="utf-8"))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--backend")
    source.add_argument("--prompts", type=Path)
    source.add_argument("--replies", type=Path)
    parser.add_argument("names", nargs="*", help="only these scenarios")
    options = parser.parse_args()
    passed = 0
    for index, (name, scenario) in enumerate(SCENARIOS.items(), 1):
        if options.names and name not in options.names:
            continue
        # Folders are numbered, because a scenario's name would give its answer away.
        if options.prompts:
            folder = options.prompts / f"{index:02}"
            lay_out(scenario, folder)
            (folder / "prompt.txt").write_text(
                workdoc(scenario.command, scenario.path, "--prompt", cwd=folder).stdout, encoding="utf-8"
            )
            continue
        if options.backend:
            found = score(name, scenario.command, scenario.path, "--backend", options.backend)
        else:
            reply = (options.replies / f"{index:02}" / "reply.json").read_text(encoding="utf-8")
            found = score(name, "apply", scenario.path, stdin=reply)
        passed += not found
        print(f"{index:02} {name}: {'; '.join(found) or 'ok'}")
    if not options.prompts:
        print(f"{passed} of {len(options.names or SCENARIOS)} scenarios pass.")
        sys.exit(passed < len(options.names or SCENARIOS))


if __name__ == "__main__":
    main()
