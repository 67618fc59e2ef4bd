"""One VS Code window for each file of tests, emptied before each test."""

import pytest

from support.code_server import open_vscode


@pytest.fixture(scope="module")
def window(tmp_path_factory):
    with open_vscode(tmp_path_factory.mktemp("vscode")) as window:
        yield window


@pytest.fixture
def code(window):
    window.reset()
    return window
