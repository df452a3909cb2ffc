"""MEMORY.md: the tool's lines between two marks, and a person's own lines around them."""

import re
from urllib.parse import quote, unquote

from handover.base.text import count, one_line
from handover.notes.note import Note

# Agents load this many lines of it.
MOST_LINES = 200
LONGEST_LINE = 149

_START = "<!-- handover: index, rebuilt by `handover note index` -->"
_END = "<!-- handover: end of index -->"
_OURS = re.compile(r"- \[.*\]\([^:()\s]+\.md\)(?: — .*)?|- Left out: .*")
_LINK = re.compile(r"\]\(<?([^()<>#]+?)>?(?:#[^()]*)?(?: \"[^()]*\")?\)")


def links_in(text: str) -> list[str]:
    """The local files that Markdown links to."""
    return [unquote(link).removeprefix("./") for link in _LINK.findall(text) if not re.match(r"\w+:|/", link)]


def index_line(note: Note) -> str:
    target = quote(note.path)
    name = one_line(re.sub(r"[\[\]<]", "", note.name), max(min(50, LONGEST_LINE - len(target) - 6), 3))
    link = f"- [{name}]({target})"
    room = LONGEST_LINE - len(link) - 3
    return (
        f"{link} — {one_line(note.description.replace('<!--', '&lt;!--'), room)}"
        if room > 9 and note.description
        else link
    )


def rebuilt(text: str, notes: list[Note]) -> str:
    """A note that a person's own line links to needs no line of ours."""
    above, below = _own_lines(text)
    listed = set(links_in("\n".join(above + below)))
    wanted = [note for note in notes if note.path not in listed]
    wanted.sort(key=lambda note: (note.is_pinned, note.touched or "", note.path), reverse=True)
    room = MOST_LINES - len(above) - len(below) - 2
    shown = wanted if len(wanted) <= room else wanted[: max(room - 1, 0)]
    lines = [index_line(note) for note in sorted(shown, key=lambda note: note.path)]
    if len(shown) < len(wanted):
        lines.append(
            f"- Left out: {count(len(wanted) - len(shown), 'older note')}. `handover note list` has them all."
        )
    return "\n".join([*above, _START, *lines, _END, *below]) + "\n"


def _own_lines(text: str) -> tuple[list[str], list[str]]:
    """Those above our lines, and those below. A union merge may have doubled the marks."""
    above: list[str] = []
    below: list[str] = []
    seen = inside = False
    for line in text.rstrip("\n").split("\n") if text.strip() else ["# Memory", ""]:
        if line.strip() in (_START, _END):
            seen, inside = True, line.strip() == _START
        elif not (inside and _OURS.fullmatch(line.rstrip())):
            (below if seen else above).append(line)
    return above, below
