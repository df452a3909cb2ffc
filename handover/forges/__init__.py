"""Forges. Each module here is one forge, and holds all that is particular to it, but for its messages."""

from functools import cache

from handover.forges.shared.forge import Forge
from handover.system.discovery import one_from_each_module


@cache
def every_forge() -> dict[str, Forge]:
    """By name, which is that of its module."""
    forges: list[Forge] = one_from_each_module(__name__, "FORGE")
    return {forge.name: forge for forge in forges}


def running_forge() -> Forge | None:
    """The one whose job this is. One that builds on another sets that one's variables too."""
    running = [forge for forge in every_forge().values() if forge.is_running]
    return max(running, key=lambda forge: len(type(forge).__mro__), default=None)
