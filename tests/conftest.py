import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from support import EXAMPLES
from support.editor import start_editor  # noqa: F401
from support.programs import programs  # noqa: F401
from support.repository import in_repository  # noqa: F401

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", max_examples=1500, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))

# The real environment, for the tests that install packages.
INSTALL_ENVIRONMENT = dict(os.environ)
_FOREIGN_VARIABLES = ("ANTHROPIC_", "CLAUDE", "CODEX", "COPILOT", "OPENAI_", "XDG_", "GIT_DIR", "GIT_INDEX", "NO_COLOR")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A home of its own for every test, with no credentials, settings or memory of passes."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(_FOREIGN_VARIABLES):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / ".config"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / ".cache"))
    # Should a test ever reach for a model by mistake, it finds a closed port on this machine.
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:9")
    return folder


@pytest.fixture
def install_environment():
    return {name: value for name, value in INSTALL_ENVIRONMENT.items() if not name.startswith("ANTHROPIC_")}


@pytest.fixture
def export(tmp_path):
    """A copy of the export example, alone in a project."""
    (tmp_path / ".git").mkdir()
    return tmp_path / shutil.copy(EXAMPLES / "export.workdoc.md", tmp_path)


@pytest.fixture
def project(tmp_path):
    (tmp_path / ".git").mkdir()
    return tmp_path


@pytest.fixture
async def editor(start_editor):  # noqa: F811
    return await start_editor()
