import pytest

from support.programs import programs  # noqa: F401


@pytest.fixture
def project(tmp_path):
    (tmp_path / ".git").mkdir()
    return tmp_path
