"""A repository with a finished plan, whose decision shaped `jobs.py`."""

import json
from pathlib import Path
from shlex import quote

from support import sh, workdoc

OLD = "plans/queue.workdoc.md"
DECISION = "Jobs wait in a Postgres table."


def plan(title, question, options, target):
    listed = "".join(f"- **{letter}.** {text}\n" for letter, text in zip("AB", options, strict=True))
    return (
        f"# {title}\n\n## Forks\n\n### ❗ 1. {question}\n\n{listed}\n**Recommendation:** A. It is simpler.\n\n"
        f"#### Input\n\n---\n\n## Steps\n\n- [ ] 1. Edit `{target}`: do it\n  - Verify: `true`\n"
    )


def succeeds(*arguments, **keywords):
    result = workdoc(*arguments, **keywords)
    assert result.returncode == 0, result
    return result.stdout


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode())


def commit(name="Ada"):
    author = f"{name} <a@example.com>"
    sh(Path.cwd(), f"git add -A; git commit -qm Work --author {quote(author)} --date 2026-03-04T12:00")


def carry_out(name, text, script, words="A"):
    write(name, text)
    succeeds("answer", name, 1, words)
    succeeds("pass", name, "--backend", "rules")
    for command in ("approve", "next"):
        succeeds(command, name)
    sh(Path.cwd(), script)
    succeeds("next", name)


def decide_on_queue():
    """In the working folder, which is a repository."""
    write("jobs.py", "import os\n")
    commit()
    text = plan("Queue exports", "Where do jobs wait?", [DECISION, "Jobs wait in a Redis list."], "jobs.py")
    carry_out(OLD, text, "echo 'table = 1' >> jobs.py")
    succeeds("close", OLD)
    commit()


def why(*subject, **keywords):
    return json.loads(succeeds("why", *subject, "--format", "json", **keywords))


def plans_behind(*subject):
    return list(dict.fromkeys(each["plan"] for each in why(*subject)))


def apply(name, *operations):
    return workdoc("apply", name, stdin=json.dumps({"operations": operations}))


def clash_with_queue(name="plans/faster.workdoc.md", **more):
    """A new plan whose fork 2 quotes its own fork 1 and the old decision."""
    write(name, plan("Faster exports", "Which queue?", ["Jobs go through Kafka.", DECISION], "jobs.py"))
    succeeds("answer", name, 1, "A")
    succeeds("pass", name, "--backend", "rules")
    quotes = ["wait in a Postgres table", "Jobs go through Kafka"]
    clash = {"op": "contradiction", "title": "Leave Postgres?", "quotes": quotes}
    result = apply(name, clash | {"options": ["Stay.", "Move to Kafka."], "gives_up": quotes[::-1]} | more)
    assert result.returncode == 0, result
    return name


def supersede_queue():
    succeeds("answer", name := clash_with_queue(), 2, "B")
    succeeds("pass", name, "--backend", "rules")
    return name
