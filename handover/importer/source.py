"""A hand-kept document, as sections of Markdown blocks that know their lines."""

import hashlib
import re
from dataclasses import dataclass, field
from functools import cached_property

from markdown_it.tree import SyntaxTreeNode as Block

from handover.importer.markup import MARKER, NO_BREAK, blocks_of, lines_of, plain, text_of

_FRONT_MATTER = re.compile(r"---\n[\w-]+:.*\n(?:.*\n){0,200}?(?:---|\.\.\.)$", re.MULTILINE)
_QUOTE = re.compile(r"^\s*> ?")


@dataclass(eq=False)
class Section:
    """Level 0 is what comes before the first heading."""

    markdown: str
    level: int
    start: int
    body: int
    # The line of the next heading, whatever its level.
    stop: int
    blocks: list[Block] = field(default_factory=list)
    children: list["Section"] = field(default_factory=list)

    @property
    def heading(self) -> str:
        return plain(self.markdown)

    @property
    def family(self) -> list["Section"]:
        return [self, *(section for child in self.children for section in child.family)]


class Source:
    def __init__(self, text: str, name: str) -> None:
        """What is above the first heading goes by `name`."""
        self.lines: list[str] = []
        # Each line's number in `cat -n`. A lone carriage return ends a line in Markdown, but not there.
        self.numbers: list[int] = []
        for number, line in enumerate(text.split("\n"), 1):
            for part in line.removesuffix("\r").split("\r"):
                self.lines.append(part.rstrip())
                self.numbers.append(number)
        if front := _FRONT_MATTER.match("\n".join(self.lines)):
            # Fenced, since Markdown reads the last field as a heading.
            self.lines[0], self.lines[front[0].count("\n")] = "```yaml", "```"
        self.root = Section(name, 0, 0, 0, len(self.lines))
        path = [self.root]
        for block in blocks_of(self.lines):
            if block.type != "heading":
                path[-1].blocks.append(block)
                continue
            place = lines_of(block)
            section = Section(text_of(block), int(block.tag[1]), place.start, place.stop, len(self.lines))
            path[-1].stop = place.start
            while path[-1].level >= section.level:
                path.pop()
            path[-1].children.append(section)
            path.append(section)
        top = self.root.children
        self.title = top[0] if top and top[0].level == 1 else None

    def trimmed(self, lines: range) -> range:
        """Without blank lines at its ends."""
        start = next((at for at in lines if self.lines[at]), lines.stop)
        return range(start, next((at + 1 for at in reversed(lines) if self.lines[at]), start))

    def text_of(self, lines: range) -> str:
        return "\n".join(self.lines[lines.start : lines.stop])

    def mark_of(self, lines: range) -> str:
        """By which these lines are found again: hashes of the first and of all, and their number."""
        return f"{_hash(self.lines[lines.start])}{_hash(self.text_of(lines))}{len(lines):x}"

    def marked(self, mark: str) -> list[range]:
        starts = self._by_hash.get(mark[:6], []) if mark[12:] else []
        places = (range(start, start + int(mark[12:], 16)) for start in starts)
        return [lines for lines in places if lines.stop <= len(self.lines) and self.mark_of(lines) == mark]

    @cached_property
    def _by_hash(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for number, line in enumerate(self.lines):
            places.setdefault(_hash(line), []).append(number)
        return places

    def item_text(self, lines: range) -> str:
        """A list item as it was typed, without its marker, its indent and the signs that quote it."""
        first, *rest = self.lines[lines.start : lines.stop]
        while quote := _QUOTE.match(first):
            first, rest = first[quote.end() :], [_QUOTE.sub("", line) for line in rest]
        marker = MARKER.match(first.translate(NO_BREAK))
        start = marker.end() if marker else 0
        width = len(first[:start].expandtabs(4))
        return "\n".join([first[start:], *(_dedent(line, width) for line in rest)]).strip()


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:6]


def _dedent(line: str, width: int) -> str:
    text = line.lstrip(" \t")
    return " " * (len(line[: len(line) - len(text)].expandtabs(4)) - width) + text
