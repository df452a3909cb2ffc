"""A hand-kept document, as sections of Markdown blocks that know their lines."""

import re
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Block

_INLINE = MarkdownIt("commonmark").enable("strikethrough")
# Only blocks are needed of the whole file, and inline parsing is most of the cost.
_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")
_FRONT_MATTER = re.compile(r"---\n[\w-]+:.*\n(?:.*\n){0,200}?(?:---|\.\.\.)$", re.MULTILINE)
# Markers that a reader takes for a list's, and CommonMark doesn't.
_LOOSE_MARKER = r"(?:[\u2022\u25e6\u25aa\u2013]\s*|[-*+]\xa0|\d{1,3}[\u3001\uff09]\s*|-?(?=\[[ xX]\]\s))"
_LOOSE_BULLET = re.compile(rf"^([ \t]*+){_LOOSE_MARKER}")
_MARKER = re.compile(rf"\s*+(?:(?:[-*+]|\d{{1,9}}[.)])(?:[ \t]+|$)|{_LOOSE_MARKER})")
_LOOSE_HEADING = re.compile(r"^(#{2,6}+|#(?=\xa0))\xa0?(?=\S)")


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
    def has_list(self) -> bool:
        return any(map(is_list, self.blocks))

    @property
    def family(self) -> list["Section"]:
        return [self, *(section for child in self.children for section in child.family)]


class Source:
    def __init__(self, text: str) -> None:
        text = "\n".join(line.rstrip() for line in text.split("\n"))
        self.lines = text.split("\n")
        if front := _FRONT_MATTER.match(text):
            # Fenced, since Markdown reads the last field as a heading.
            self.lines[0], self.lines[front[0].count("\n")] = "```yaml", "```"
        regular = (_LOOSE_HEADING.sub(r"\1 ", _LOOSE_BULLET.sub(r"\1- ", line)) for line in self.lines)
        self.root = Section("", 0, 0, 0, len(self.lines))
        path = [self.root]
        for block in Block(_BLOCKS.parse("\n".join(regular))).children:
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

    def item_text(self, item: Block) -> str:
        """A list item as it was typed, without its marker and indent."""
        first, *rest = (self.lines[number] for number in lines_of(item))
        marker = _MARKER.match(first)
        start = marker.end() if marker else 0
        width = len(first[:start].expandtabs(4))
        return "\n".join([first[start:], *(_dedent(line, width) for line in rest)]).strip()


def _dedent(line: str, width: int) -> str:
    text = line.lstrip(" \t")
    return " " * (len(line[: len(line) - len(text)].expandtabs(4)) - width) + text


def lines_of(block: Block) -> range:
    return range(*block.map or (0, 0))


def text_of(block: Block) -> str:
    """The Markdown of a paragraph or a heading."""
    return block.children[0].content


def is_list(block: Block) -> bool:
    return block.type in ("bullet_list", "ordered_list")


def plain(markdown: str) -> str:
    """How the start of some Markdown reads, on one line."""
    tokens = _INLINE.parseInline(markdown[:600])[0].children or []
    words = (" " if t.type.endswith("break") else t.content for t in tokens if t.type != "html_inline")
    return " ".join("".join(words).split())
