"""Whether another copy of the tool is older than this one."""

import re

from handover import __version__


def version_in(text: str) -> str | None:
    """From what a copy prints, from its `__init__.py`, or from its package's name."""
    found = re.search(r'(?:handover[ -]|__version__ = ")(\d+(?:\.\d+)+)', text)
    return found[1] if found else None


def as_older(version: str | None) -> str | None:
    """A few words on such a copy, or None if it is not older. Only an old one tells no version."""

    def numbers(text: str) -> list[int]:
        return [int(part) for part in text.split(".")]

    if version and numbers(version) >= numbers(__version__):
        return None
    name = f"handover {version}" if version else "a copy of handover"
    return f"{name}, which is older than this {__version__}"
