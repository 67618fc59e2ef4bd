"""One VS Code window for each file of tests, emptied before each test."""

import os

import pytest

from support.code_server import open_vscode


def pytest_itemcollected(item):
    """No test controls all of a browser's timing. So CI tries twice, except for the seeded search for lost words."""
    if os.environ.get("CI") and item.path.name.startswith("test_vscode") and "seed" not in item.fixturenames:
        item.add_marker(pytest.mark.flaky(reruns=1))


@pytest.fixture(scope="module")
def window(tmp_path_factory):
    with open_vscode(tmp_path_factory.mktemp("vscode")) as window:
        yield window


@pytest.fixture
def code(window):
    window.reset()
    return window
