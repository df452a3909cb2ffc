import pytest

from real_agents.drivers.claude import Claude
from real_agents.drivers.codex import Codex
from real_agents.drivers.copilot import Copilot
from real_agents.drivers.gemini import Gemini
from real_agents.drivers.opencode import Opencode


def pytest_itemcollected(item):
    """Pytest calls this only for the tests in this folder."""
    item.add_marker("real_agents")


def _fixture(driver):
    return pytest.fixture(name=driver.name)(lambda repo, sealed: driver(repo, sealed))


claude, codex, gemini, opencode, copilot = map(_fixture, (Claude, Codex, Gemini, Opencode, Copilot))


@pytest.fixture(params=["claude", "codex", "gemini", "opencode", "copilot"])
def agent(request):
    return request.getfixturevalue(request.param)
