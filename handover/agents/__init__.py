"""Coding agents. Each module here is one agent, and holds all that is particular to it."""

from functools import cache

from handover.agents.shared.agent import Agent
from handover.system.discovery import one_from_each_module


@cache
def every_agent() -> dict[str, Agent]:
    """By name, which is that of its module."""
    agents: list[Agent] = one_from_each_module(__name__, "AGENT")
    return {agent.name: agent for agent in sorted(agents, key=lambda agent: agent.position)}
