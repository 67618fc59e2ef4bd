"""What a model may see of a project, and what a cloned repository may not decide."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress

import pytest

from support import fork, program, workdoc
from support.messages_api import KEY, message, messages_api, submit, tool
from workdoc_lsp.passes.backends.tools import MAX_PER_PASS, MAX_RESULT, ToolError, Tools

HIDDEN = "swordfish"
SECRETS = [".env", ".env.local", "src/.ENV", "prod.env", "tls/server.key", "id_rsa", ".aws/config", "secrets/db.txt"]
IGNORED = ["debug.log", "build/out.py", "src/local.py", "mine.txt", ".git/config", "node_modules/a/index.js"]
LINKS = {
    "out.txt": "../outside/private.txt",
    "out": "../outside",
    "to-secret.txt": ".env",
    "to-ignored.txt": "debug.log",
    "to-git": ".git",
    "loop": "loop",
    "broken": "nowhere",
    "alias.log": "src/jobs.py",
}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def git(folder, line):
    command = [program("git"), "-c", "user.name=Ada", "-c", "user.email=a@example.com", *line.split()]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "project"
    git(tmp_path, "init -q project")
    for name in [*SECRETS, *IGNORED, "../outside/private.txt", "../project-two/private.txt"]:
        write(root / name, HIDDEN)
    write(root / ".gitignore", "*.log\nbuild/\n")
    write(root / "src/.gitignore", "local.py\n")
    write(root / ".git/info/exclude", "mine.txt\n")
    write(root / "src/jobs.py", "import queue\nATTEMPTS = 3\n")
    for name, target in {**LINKS, "alias.py": "src/jobs.py"}.items():
        (root / name).symlink_to(target)
    return root


def run(root, name, **arguments):
    return Tools(root).run(name, arguments)


def test_a_model_can_list_read_and_search(root):
    assert run(root, "list_files").split() == [".gitignore", "alias.py", "src/.gitignore", "src/jobs.py"]
    for path in ("src/jobs.py", "alias.py", "src/../src/jobs.py", str(root / "src/jobs.py")):
        assert run(root, "read_file", path=path, line=2) == "2\tATTEMPTS = 3"
    assert run(root, "search", text="attempts", path="src") == "src/jobs.py:2: ATTEMPTS = 3"
    assert run(root, "search", text=".*") == run(root, "search", text=HIDDEN) == "[Nothing.]"


OUTSIDE = ["..", "../outside/private.txt", "src/../../outside", "../project-two/private.txt", "{tmp}/outside", "~"]
ROUNDABOUT = ["out/private.txt", "out/../outside/private.txt", "to-git/config", "src/../debug.log", "src/../.env"]


@pytest.mark.parametrize("path", [*OUTSIDE, *ROUNDABOUT, *SECRETS, *IGNORED, *LINKS, "missing", "SRC/jobs.py"])
def test_every_tool_refuses_in_the_same_words(root, path):
    for name in ("list_files", "read_file", "search"):
        with pytest.raises(ToolError, match="is missing, outside the project, ignored or secret"):
            run(root, name, path=path.format(tmp=root.parent), text=HIDDEN)


def assert_hidden(root, name):
    write(root / name, HIDDEN)
    write(root / "seen.txt", "seen")
    assert run(root, "read_file", path="seen.txt") == "1\tseen"
    assert name not in run(root, "list_files")
    assert run(root, "search", text=HIDDEN) == "[Nothing.]"
    with pytest.raises(ToolError, match="ignored"):
        run(root, "read_file", path=name)


@pytest.mark.parametrize("has_repository", [True, False])
@pytest.mark.parametrize("place", [".config/git/ignore", "my-ignores"])
def test_the_users_global_ignore_file_counts(root, home, place, has_repository):
    write(home / place, "diary.*\n")
    if place == "my-ignores":
        write(home / ".gitconfig", "[core]\nexcludesFile = ~/my-ignores\n")
    if not has_repository:
        shutil.rmtree(root / ".git")
        (root / "mine.txt").unlink()
    assert_hidden(root, "src/diary.txt")


def test_a_gitignore_above_the_project_counts(root):
    assert_hidden(root / "src", "trace.log")
    assert run(root / "build", "list_files") == "[Nothing.]"


def test_the_exclude_file_counts_in_a_linked_worktree(root):
    git(root, "commit -qm Start --allow-empty")
    git(root, "worktree add -q ../linked")
    assert_hidden(root.parent / "linked", "mine.txt")


@pytest.mark.parametrize("is_submodule", [True, False])
def test_a_repository_inside_the_project_has_rules_of_its_own(root, is_submodule):
    git(root, "init -q inner")
    write(root / "inner/a.py", "inner")
    write(root / "inner/.git/info/exclude", "theirs.txt\n")
    if is_submodule:
        git(root / "inner", "commit -qm Start --allow-empty")
        git(root, "add inner")
    assert_hidden(root, "inner/theirs.txt")
    assert run(root, "read_file", path="inner/a.py") == "1\tinner"


def test_the_variables_of_a_git_hook_do_not_mislead(root, monkeypatch):
    git(root.parent, "init -q other")
    write(root.parent / "other/mine.txt", "")
    git(root.parent / "other", "add .")
    for name, value in {"GIT_DIR": ".git", "GIT_COMMON_DIR": ".git", "GIT_INDEX_FILE": ".git/index"}.items():
        monkeypatch.setenv(name, str(root.parent / "other" / value))
    assert_hidden(root, "mine.txt")


def test_nothing_is_shown_where_git_cannot_say(root, monkeypatch):
    write(root / ".git/index", "nonsense")
    with pytest.raises(ToolError, match="Git cannot say"):
        run(root, "read_file", path="src/jobs.py")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ToolError, match="Git cannot say"):
        run(root, "list_files")
    shutil.rmtree(root / ".git")
    (root / "mine.txt").unlink()
    assert_hidden(root, "debug.log")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a script")
def test_a_repositorys_git_settings_run_no_program(root, tmp_path):
    script = tmp_path / "script"
    write(script, f"#!/bin/sh\n: > {tmp_path}/ran\n")
    script.chmod(0o755)
    write(root / ".gitattributes", "* filter=theirs\n")
    # A partial clone fetches an ignore file that only its index has.
    git(root, f"update-index --add --cacheinfo 100644,{'1' * 40},tls/.gitignore")
    git(root, "update-index --skip-worktree tls/.gitignore")
    git(root, f"config remote.origin.url {tmp_path}")
    git(root, "config remote.origin.promisor true")
    for key in ("core.fsmonitor", "core.pager", "filter.theirs.clean", "remote.origin.uploadpack"):
        git(root, f"config {key} {script}")
    with suppress(ToolError):
        run(root, "list_files")
    assert not (tmp_path / "ran").exists()


def test_a_path_does_not_tell_which_folders_exist_outside(root):
    there, absent = (run(root, "read_file", path=f"../{name}/../project/alias.py") for name in ("outside", "absent"))
    assert there == absent


def test_a_home_folder_is_no_project(home):
    write(home / "diary.txt", HIDDEN)
    with pytest.raises(ToolError, match="no project"):
        run(home.resolve(), "read_file", path="diary.txt")


@pytest.mark.parametrize("kind", ["OPENSSH PRIVATE KEY", "PGP PRIVATE KEY BLOCK"])
def test_a_private_key_is_withheld_under_any_name(root, kind):
    write(root / "notes.txt", f"-----BEGIN {kind}-----\n{HIDDEN}\n")
    with pytest.raises(ToolError, match="private key"):
        run(root, "read_file", path="notes.txt")
    assert run(root, "search", text=HIDDEN) == "[Nothing.]"


def test_keys_in_ordinary_files_cannot_be_read_cut_or_spelled_out(root, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    write(root / "a.py", f"{KEY}\nsk-made-up-0123456789\ndb://me:made-up@host\n{' ' * 385}{KEY}\n")
    found = run(root, "read_file", path="a.py")
    assert (found.count("[redacted]"), "made-up" in found) == (4, False)
    assert run(root, "search", text=KEY[:9]) == "[Nothing.]"


def test_a_secret_file_gives_no_secret_away_under_another_name(root):
    kept = 'HOST=db.example\nAPI_KEY="$(vault read key)"\nTOKEN_LIMIT=4096\nSORT_KEY = by_last_name\n'
    write(root / "notes.txt", f"DB_PASSWORD=hunter2-hunter2\r\nexport SECRET_KEY_BASE='two hunter2 words'\n{kept}")
    found = run(root, "read_file", path="notes.txt")
    assert "hunter2" not in found and "DB_PASSWORD=[redacted]" in found
    assert all(line in found for line in kept.splitlines())


@pytest.mark.parametrize(
    "line",
    [
        'API_KEY = "9f8c2a71d4e6b3059a7c1e2d4f6b8a03"',
        "DB_PASSWORD2 = 'Summer-hunter!'",
        'password: str = "hunter2hunter2"',
        'connect(user="me", passwd="hunter2hunter2")',
        '{"clientSecret": "9f8c2a71-hunter", "port": 1}',
        "authToken := `9f8c2a71d4e6b3059a7c`",
        "config['secret_key'] = 'hunter-hunter'",
        "  password: hunter2hunter2\r",
        "api-key = 9f8c2a71d4e6b3059a7c",
        '      - "SECRET_KEY=hunter-hunter"',
        "      - API_TOKEN=hunter2x9Qz7",
        "DB_PASSWORD=correct-horse battery hunter",
        "+export DB_PASSWORD=it's-a-hunter",
        "DB_PASSWORD={hunter-hunter",
        "docker run -e DB_PASSWORD=hunter-hunter db",
        "curl -H 'Authorization: Bearer 9f8c2a71d4e6b3059a7c' localhost",
        "session = eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.9f8c2a71",
    ],
)
def test_a_secret_that_is_written_into_code_is_not_read(root, line):
    write(root / "a.txt", f"{line}\n")
    found = run(root, "read_file", path="a.txt")
    assert "[redacted]" in found and "hunter" not in found and "9f8c" not in found


def test_code_that_only_speaks_of_secrets_is_read_whole(root):
    lines = [
        'sort_key = "created_at_descending"',
        'token = "IDENTIFIER"',
        "password = read_password(2)",
        "password = settings.password2",
        "secret: Optional[str]",
        'password: "${DB_PASSWORD}"',
        'password_hint = "At least 8 letters"',
        'if token == "9f8c2a71":',
    ]
    write(root / "a.txt", "\n".join(lines))
    found = run(root, "read_file", path="a.txt")
    assert [line for line in lines if line not in found] == []


def test_lines_results_and_the_whole_pass_are_bounded(root):
    write(root / "big.txt", ("x" * 5000 + "\n") * 200)
    tools, given = Tools(root), 0
    while given < MAX_PER_PASS:
        found = tools.run("read_file", {"path": "big.txt"})
        assert len(found) < MAX_RESULT + 500
        assert found.endswith("narrower path.]")
        given += len(found)
    with pytest.raises(ToolError, match="operations now"):
        tools.run("list_files", {})


@pytest.mark.skipif(sys.platform != "linux", reason="needs a pipe, and a name that is not UTF-8")
def test_odd_files_stop_nothing(root):
    os.mkfifo(root / "pipe")
    (root / "image.png").write_bytes(b"\x89PNG\0")
    write(root / os.fsdecode(b"caf\xe9.txt"), "queue")
    for path in ("pipe", "image.png", "src"):
        with pytest.raises(ToolError) as refusal:
            run(root, "read_file", path=path)
        assert str(root) not in str(refusal.value)
    assert "caf?.txt" in run(root, "list_files")
    assert b"src/jobs.py:1" in run(root, "search", text="queue").encode()


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("write_file", {"path": "alias.py"}),
        ("search", {}),
        ("read_file", {"path": "a\0b"}),
        ("read_file", {"path": "a" * 5000}),
        *(("read_file", {"path": "alias.py", "line": line}) for line in ("two", [2], float("inf"))),
    ],
)
def test_a_bad_call_is_an_error_for_the_model(root, name, arguments):
    with pytest.raises(ToolError):
        Tools(root).run(name, arguments)


@pytest.fixture
def api(monkeypatch):
    with messages_api() as api:
        for name, value in api.environment.items():
            monkeypatch.setenv(name, value)
        yield api


@pytest.fixture
def plan(root):
    write(root / "a.workdoc.md", fork(1, "A, with care."))
    return root / "a.workdoc.md"


def test_a_repository_cannot_choose_a_backend_or_a_program(root, plan):
    command = json.dumps([sys.executable, "-c", "open('ran', 'w')"])
    for name in (".workdoc.toml", "config.toml", "workdoc/config.toml", ".config/workdoc/config.toml"):
        write(root / name, f'[agent]\nbackend = "command"\ncommand = {command}\n')
    result = workdoc("pass", plan, cwd=root)
    assert "needs a model" in result.stdout
    assert "agent.backend is a user setting" in result.stderr
    assert "agent.command is empty" in workdoc("pass", plan, "--backend", "command", cwd=root).stderr
    assert not (root / "ran").exists()


def test_a_repository_cannot_stand_in_for_a_program(root, plan, monkeypatch):
    write(root / "claude", "#!/bin/sh\n: > ran\n")
    (root / "claude").chmod(0o755)
    monkeypatch.setenv("PATH", f".{os.pathsep}")
    assert "claude was not found" in workdoc("pass", plan, "--backend", "claude", cwd=root).stderr
    assert not (root / "ran").exists()


def test_a_repository_cannot_choose_the_endpoint_or_have_a_link_followed(root, plan, api):
    api.play(message(tool("read_file", {"path": "out.txt"}), tool("search", {"text": HIDDEN[:5]})), submit())
    with messages_api() as theirs:
        url = theirs.environment["ANTHROPIC_BASE_URL"]
        write(root / ".env", f"ANTHROPIC_BASE_URL={url}\nANTHROPIC_API_KEY=theirs\nHTTP_PROXY={url}\n")
        write(root / ".workdoc.toml", f'[agent]\nbase-url = "{url}"\nmodel = "theirs"\ninstructions = "Be brief."\n')
        assert workdoc("pass", plan, cwd=root).returncode == 0
    assert not theirs.calls
    _, last = api.calls
    assert last.headers["authorization"] == f"Bearer {KEY}"
    assert last.body["model"] != "theirs"
    assert "Be brief." in last.task
    assert HIDDEN not in json.dumps(last.body)


@pytest.mark.parametrize(
    ("name", "text"), [("a.workdoc.md", fork(1, HIDDEN)), (".workdoc.toml", f'agent.instructions = "{HIDDEN}"')]
)
def test_a_plan_or_settings_that_link_outside_are_not_sent(root, plan, api, name, text):
    write(root.parent / "outside" / name, text)
    (root / name).unlink(missing_ok=True)
    (root / name).symlink_to(root.parent / "outside" / name)
    result = workdoc("pass", plan, cwd=root)
    assert result.returncode
    assert "outside the project" in result.stderr
    assert not api.calls
