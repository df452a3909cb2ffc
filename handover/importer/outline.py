"""A document as one tree, in which a label such as `Next steps:` holds what follows it, as a heading does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from markdown_it.tree import SyntaxTreeNode as Block

from handover.importer.markup import ONLY_BOLD, UNTICKED, is_list, lines_of, plain, text_of, unnumbered
from handover.importer.source import Section, Source
from handover.importer.tables import rows_of


class Kind(Enum):
    HEADING = auto()
    LABEL = auto()
    ITEM = auto()
    ROW = auto()
    PARAGRAPH = auto()


@dataclass(eq=False)
class Node:
    kind: Kind
    # Its own words, without what is nested below it.
    markdown: str
    # With all that is below it.
    lines: range
    children: list["Node"] = field(default_factory=list)
    section: Section | None = None
    cells: tuple[str, ...] = ()

    @cached_property
    def words(self) -> str:
        words = plain(self.markdown)
        return words if self.section else words.rstrip(":\uff1a")

    def starts_with(self, box: re.Pattern[str]) -> bool:
        """A row's box may be in any of its cells."""
        return any(box.match(text) for text in (self.markdown, *self.cells))

    def text_in(self, source: Source) -> str:
        """With all that is below it, as a thread would have it. Stored marks are hashes of this."""
        if self.section:
            body = "\n".join(source.lines[self.section.body : self.lines.stop]).strip("\n")
            return f"{' '.join(unnumbered(self.markdown).split())}\n\n{body}".strip()
        if self.kind is Kind.ROW:
            return self.markdown
        text = source.item_text(self.lines)
        return text[box.end() :] if (box := UNTICKED.match(text)) else text

    def below(self) -> Iterator["Node"]:
        for child in self.children:
            yield child
            yield from child.below()


def outline(source: Source, section: Section) -> Node:
    children = [*_nodes(source, section.blocks), *(outline(source, child) for child in section.children)]
    lines = range(section.start, section.family[-1].stop)
    return Node(Kind.HEADING, section.markdown, lines, children, section)


def _nodes(source: Source, blocks: list[Block]) -> list[Node]:
    """A label holds the block below it, and further lists up to the next paragraph or rule."""
    top: list[Node] = []
    label: Node | None = None
    for block in blocks:
        nodes, lines = list(_leaves(source, block)), lines_of(block)
        is_label = block.type == "paragraph" and nodes[0].kind is Kind.LABEL
        if is_label or block.type == "hr" or (block.type == "paragraph" and label and label.children):
            label = None
        siblings = label.children if label else top
        if is_list(block) and siblings and _leads(siblings[-1], lines):
            lead = siblings.pop()
            nodes = [Node(Kind.ITEM, lead.markdown, range(lead.lines.start, lines.stop), nodes)]
        siblings.extend(nodes)
        if label:
            label.lines = range(label.lines.start, lines.stop)
        elif is_label:
            label = nodes[0]
    return top


def _leads(node: Node, list_lines: range) -> bool:
    """A line such as `**Gate**: it sags`, with a list right below, is an item with its details."""
    is_bold = node.kind is Kind.PARAGRAPH and node.markdown.startswith("**")
    return is_bold and node.lines.stop == list_lines.start


def _leaves(source: Source, block: Block) -> Iterator[Node]:
    if block.type == "paragraph":
        text = text_of(block)
        yield Node(Kind.LABEL if _is_label(text) else Kind.PARAGRAPH, text, lines_of(block))
    elif block.type == "table":
        for line, text, cells in rows_of(source.lines, lines_of(block)):
            yield Node(Kind.ROW, text, range(line, line + 1), cells=cells)
    elif block.type == "blockquote":
        yield from _nodes(source, block.children)
    elif is_list(block):
        for item in block.children:
            first = item.children[0] if item.children else None
            own = text_of(first) if first and first.type in ("paragraph", "heading") else ""
            inner = (one for one in item.children if one.type != "paragraph")
            yield Node(Kind.ITEM, own, lines_of(item), [n for one in inner for n in _leaves(source, one)])


def _is_label(text: str) -> bool:
    is_shouted = text.isupper() and bool(re.fullmatch(r"[^.!\n]{4,60}", text))
    return is_shouted or bool(ONLY_BOLD.fullmatch(text)) or text.rstrip("*_").endswith((":", "\uff1a"))
