"""The example's repository, with one commit."""

import pytest

from support.rate_limit import Repository


@pytest.fixture
def repo(tmp_path):
    repository = Repository(tmp_path)
    repository.commit()
    return repository
