import pytest

from support.editor import start_editor  # noqa: F401


@pytest.fixture
async def editor(start_editor):  # noqa: F811
    return await start_editor()
