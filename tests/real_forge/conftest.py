from functools import partial

import pytest
from harness import ROOT, need

from real_forge.server import Server
from real_forge.team import Team


def pytest_itemcollected(item):
    """Pytest calls this only for the tests in this folder."""
    item.add_marker("real_forge")


@pytest.fixture(scope="session")
def gitea():
    program = ROOT / ".tools/gitea/bin/gitea"
    need(program.exists(), "Gitea, which `make test-forge` installs")
    with Server.started(program) as server:
        yield server


@pytest.fixture(scope="session")
def lead(gitea):
    return gitea.add_user("lead")


@pytest.fixture(scope="session")
def outsider(gitea):
    return gitea.add_user("outsider")


@pytest.fixture
def new_team(lead, tmp_path, image, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return partial(Team, lead, tmp_path, image)


@pytest.fixture
def team(new_team):
    return new_team()
