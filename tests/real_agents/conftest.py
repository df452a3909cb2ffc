import pytest

from real_agents.drivers.claude import Claude
from real_agents.drivers.codex import Codex
from real_agents.drivers.copilot import Copilot
from real_agents.drivers.gemini import Gemini
from real_agents.drivers.opencode import Opencode, Opencode2


def pytest_itemcollected(item):
    """Pytest calls this only for the tests in this folder."""
    item.add_marker("real_agents")


def _fixture(driver):
    return pytest.fixture(name=driver.__name__.lower())(lambda repo, sealed: driver(repo, sealed))


claude, codex, gemini, copilot = map(_fixture, (Claude, Codex, Gemini, Copilot))
opencode, opencode2 = map(_fixture, (Opencode, Opencode2))


@pytest.fixture(params=["claude", "codex", "gemini", "opencode", "opencode2", "copilot"])
def agent(request):
    return request.getfixturevalue(request.param)
