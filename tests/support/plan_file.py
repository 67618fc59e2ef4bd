"""One plan in a project of its own, as the real command sees it."""

import json

from support import workdoc


def _in_words(*parts):
    return " ".join(str(part) for part in parts if part)


class PlanFile:
    """`status`, `steps` and `questions` are those of the text that it starts with."""

    def __init__(self, project, name, text):
        self.project, self.name, self.path = project, name, project / name
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_text(text, "utf-8")
        (project / ".workdoc.toml").touch()
        self.status = json.loads(workdoc("status", "--format", "json", cwd=project).stdout)

    @property
    def steps(self):
        steps = self.status[0]["steps"]
        return ", ".join(
            _in_words(str(each["number"]), each["state"], each["optional"] and "optional") for each in steps
        )

    @property
    def questions(self):
        return [_in_words(each["state"], each["title"], each["choice"]) for each in self.status[0]["forks"]]

    def run(self, command, *arguments):
        return workdoc(command, self.name, *arguments, cwd=self.project)

    def gate(self, *flags):
        return self.run("gate", *flags).stdout.split()[0]

    def findings(self):
        return [each["code"] for each in json.loads(self.run("check", "--format", "json").stdout)]

    def text(self):
        return self.path.read_text("utf-8")
