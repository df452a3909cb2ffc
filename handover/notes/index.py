"""MEMORY.md: the tool's lines between two marks, and a person's own lines around them."""

import re
from urllib.parse import quote, unquote

from handover.base.formatting import blocks_of, unwrapped
from handover.base.text import count, one_line
from handover.document.front_matter import find_front_matter
from handover.notes.note import Note
from handover.notes.record import Record

# An agent that reads the index by itself loads this much of it.
MOST_LINES = 200
MOST_BYTES = 25_000
LONGEST_LINE = 149

_START = "<!-- handover: index, rebuilt by `handover note index` -->"
_END = "<!-- handover: end of index -->"
# Wrapping would multiply the lines.
_UNWRAPPED = "<!-- prettier-ignore -->"
_OURS = re.compile(rf"- \[.*\]\([^:()\s]+\.md\)(?: ?—.*)?|- Left out: .*|{_UNWRAPPED}|")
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


def rebuilt(text: str, notes: list[Note], record: Record) -> str:
    """A note that a person's own line links to needs no line of ours."""
    above, below = _own_lines(text)
    listed = set(links_in("\n".join(above + below)))
    wanted = [note for note in notes if note.path not in listed]
    wanted.sort(key=lambda note: (note.touched or "", record.recency(note), note.path), reverse=True)
    # The newest keeps its place at the front, even where pinned notes would fill the index.
    wanted[1:] = sorted(wanted[1:], key=lambda note: not note.is_pinned)
    lines = list(map(index_line, wanted[:MOST_LINES]))

    def block(shown: int) -> list[str]:
        ours = [lines[n] for n in sorted(range(shown), key=lambda n: wanted[n].path)]
        if rest := len(wanted) - shown:
            ours.append(f"- Left out: {count(rest, 'older note')}. `handover note list` has them all.")
        return [_START, *([_UNWRAPPED, *ours, ""] if ours else []), _END]

    most = len(lines)
    shown = next((n for n in range(most, 1, -1) if _fits([*above, *block(n), *below])), min(most, 1))
    if shown and not _fits(above + block(shown)):
        above, below = _split_at_top(above, below)
    return "\n".join([*above, *block(shown), *below]) + "\n"


def _fits(lines: list[str]) -> bool:
    """Two bytes end each line, since git may check the file out with CRLF."""
    return len(lines) <= MOST_LINES and sum(len(line.encode()) + 2 for line in lines) <= MOST_BYTES


def _split_at_top(above: list[str], below: list[str]) -> tuple[list[str], list[str]]:
    """Moves the place for our lines up to the title, where an agent will load them."""
    front = find_front_matter(above)
    top = front.stop + 1 if front else 0
    first = next((number for number in range(top, len(above)) if above[number]), top)
    top = first + 1 if above[first : first + 1] and above[first].startswith("# ") else top
    return _spaced(above[:top], "\n".join(above[top:]).strip("\n").split("\n") + below)


def _spaced(above: list[str], below: list[str]) -> tuple[list[str], list[str]]:
    """With a blank line next to each mark, as formatters want."""
    return above + ([""] if any(above[-1:]) else []), ([""] if any(below[:1]) else []) + below


def _own_lines(text: str) -> tuple[list[str], list[str]]:
    """Those above our lines, and those below. A union merge may have doubled the marks."""
    above: list[str] = []
    below: list[str] = []
    seen = inside = False
    for block in blocks_of(text.rstrip("\n")) if text.strip() else ["# Memory"]:
        if block.strip() in (_START, _END):
            seen, inside = True, block.strip() == _START
        elif not (inside and _OURS.fullmatch(unwrapped(block))):
            (below if seen else above).extend(block.split("\n"))
    return _spaced(above, below if any(below) else [])
