"""`handover note` commands for people to paste. A note's name is its file's, so it can be anything."""

from collections.abc import Sequence

from handover.base import shell


def note_command(verb: str, *names: str, options: Sequence[str] = ()) -> str:
    operands = shell.operands(*names)
    words = [*options, *operands] if "--" in operands else [*operands, *options]
    return shell.command("handover", "note", verb, *words)
