"""Which agent's session is at work in this work tree."""

import os
import time
from contextlib import suppress

from handover.agents import every_agent
from handover.agents.shared.agent import Agent
from handover.system import local_state

# A session whose hooks have been silent this long has probably crashed.
_PRESUMED_DEAD = 2 * 3600


def current(git_dir: str) -> str | None:
    """The one that runs this command or else, if there is just one, the one whose hooks are firing."""
    if agent := running_agent():
        return agent.session_of_command()
    names = list(live(git_dir))
    return names[0] if len(names) == 1 else None


def running_agent() -> Agent | None:
    """The one that runs this command, if it says so."""
    agents = sorted(every_agent().values(), key=lambda agent: not agent.session_variable_wins)
    return next(
        (agent for agent in agents if agent.session_variable and os.environ.get(agent.session_variable)), None
    )


def record_activity(git_dir: str, session: str, *, ended: bool) -> None:
    others = {name: seen for name, seen in live(git_dir).items() if name != session}
    with suppress(OSError):
        local_state.keep(git_dir, "sessions", others if ended else others | {session: time.time()})


def live(git_dir: str) -> dict[str, float]:
    known = local_state.recall_rows(git_dir, "sessions", lambda seen: isinstance(seen, int | float))
    return {name: seen for name, seen in known.items() if time.time() - seen < _PRESUMED_DEAD}
