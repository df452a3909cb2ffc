"""A list that the user ticks by number."""

import re
import sys

import click

from handover.system.terminal import tell

_QUESTION = "Numbers to tick or untick (such as 2 5-7), all or none; Enter to go on"


def can_ask() -> bool:
    """A script that reads the output is asked nothing, even if it runs on a terminal."""
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))


def tick(entries: list[tuple[str, bool]]) -> list[bool]:
    """Each entry is its text, and whether it starts ticked."""
    ticked = [is_ticked for _, is_ticked in entries]
    changed: list[int] = list(range(len(entries)))
    while True:
        for at in changed:
            tell(f"{at + 1:>{len(str(len(entries)))}} [{'x' if ticked[at] else ' '}] {entries[at][0]}")
        answer = click.prompt(_QUESTION, default="", show_default=False, err=True).strip().lower()
        if not answer:
            return ticked
        if answer in ("all", "none"):
            changed = [at for at, is_ticked in enumerate(ticked) if is_ticked != (answer == "all")]
        elif not (changed := _places(answer, len(entries))):
            tell(f"give the numbers at the left, from 1 to {len(entries)}, or press Ctrl-C to write nothing")
        for at in changed:
            ticked[at] = not ticked[at]


def _places(answer: str, size: int) -> list[int]:
    """Empty unless the whole answer is understood."""
    places: set[int] = set()
    for word in re.sub(r"\s*-\s*", "-", answer).replace(",", " ").split():
        span = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", word)
        if not span or not 1 <= int(span[1]) <= int(span[2] or span[1]) <= size:
            return []
        places.update(range(int(span[1]) - 1, int(span[2] or span[1])))
    return sorted(places)
