"""Coding agents. Each module here is one agent, and holds all that is particular to it."""

import importlib
import os
from functools import cache

from handover.agents.shared.agent import Agent


@cache
def every_agent() -> dict[str, Agent]:
    """By name, which is that of its module."""
    files = sorted(os.listdir(os.path.dirname(__file__)))
    names = [file.removesuffix(".py") for file in files if file.endswith(".py") and file[0].isalpha()]
    agents: list[Agent] = [importlib.import_module(f"{__name__}.{name}").AGENT for name in names]
    return {agent.name: agent for agent in sorted(agents, key=lambda agent: agent.position)}
