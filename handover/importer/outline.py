"""A document as one tree, in which a label such as `Next steps:` holds what follows it, as a heading does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from markdown_it.tree import SyntaxTreeNode as Block

from handover.importer import headings, marks, words
from handover.importer.headings import Says
from handover.importer.markup import is_list, label_of, lines_of, plain, text_of
from handover.importer.source import Section, Source
from handover.importer.tables import rows_of

_LABEL_DEPTH = 3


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
    # A row's cells that give its state.
    cells: tuple[str, ...] = ()
    # A paragraph below a closing rule, which belongs to the file and not to its last section.
    is_footer: bool = False

    @cached_property
    def words(self) -> str:
        return plain(self.markdown)

    @cached_property
    def states(self) -> tuple[str, ...]:
        """What a row's cells, or the first `Status:` line below it, say of it."""
        fields = (label_of(child.markdown) for child in self.children)
        return (
            self.cells
            or tuple(rest for label, rest in fields if words.STATE.fullmatch(words.caseless(label)))[:1]
        )

    @cached_property
    def is_done(self) -> bool:
        own = (
            self.markdown.partition("; ")[0] if self.kind is Kind.ROW else headings.unnumbered(self.markdown)
        )
        if self.is_group and (headings.judge(self.words) is Says.OPEN or headings.is_unfinished(self.words)):
            return own.startswith("~~")
        return marks.is_done(own) or any(map(marks.is_done_state, self.states))

    @cached_property
    def is_marked_open(self) -> bool:
        if self.kind is Kind.ROW:
            return any(map(marks.is_open_state, self.states))
        return marks.is_marked_open(self.markdown) and not marks.is_field(self.markdown)

    @property
    def is_group(self) -> bool:
        return self.kind in (Kind.HEADING, Kind.LABEL)

    @property
    def has_sections(self) -> bool:
        return bool(self.section and self.section.children)

    def text_in(self, source: Source) -> str:
        """With all that is below it, as a thread would have it."""
        if self.section:
            body = "\n".join(source.lines[self.section.body : self.lines.stop]).strip("\n")
            return f"{' '.join(headings.unnumbered(self.markdown).split())}\n\n{body}".strip()
        if self.kind in (Kind.ROW, Kind.PARAGRAPH):
            return self.markdown
        return marks.unboxed(source.item_text(self.lines))

    def below(self) -> Iterator["Node"]:
        for child in self.children:
            yield child
            yield from child.below()


def outline(source: Source, name: str) -> Node:
    """Text above the first heading goes by `name`."""
    root = _section(source, source.root)
    root.words = name
    return root


def _section(source: Source, section: Section) -> Node:
    children = [*_nodes(source, section.blocks), *(_section(source, child) for child in section.children)]
    lines = range(section.start, section.family[-1].stop)
    return Node(Kind.HEADING, section.markdown, lines, children, section)


def _nodes(source: Source, blocks: list[Block]) -> list[Node]:
    top: list[Node] = []
    labels: list[Node] = []
    is_ruled_off = False
    for block in _unquoted(blocks):
        nodes = list(_leaves(source, block))
        if block.type == "hr":
            labels, is_ruled_off = [], True
            continue
        if block.type == "paragraph":
            nodes[0].is_footer = is_ruled_off
            labels = _still_holding(labels, nodes[0])
        siblings = labels[-1].children if labels else top
        if is_list(block) and siblings and _leads(siblings[-1], lines_of(block)):
            lead = siblings.pop()
            nodes = [Node(Kind.ITEM, lead.markdown, range(lead.lines.start, lines_of(block).stop), nodes)]
        siblings.extend(nodes)
        for label in labels:
            label.lines = range(label.lines.start, lines_of(block).stop)
        labels += [node for node in nodes if node.kind is Kind.LABEL]
    return top


def _leads(node: Node, list_lines: range) -> bool:
    """A line such as `**Gate**: it sags`, with a list right below, is an item with its details."""
    is_bold = node.kind is Kind.PARAGRAPH and node.markdown.startswith("**")
    is_right_above = node.lines.stop == list_lines.start
    return is_bold and is_right_above and not headings.says_only_open(label_of(node.markdown)[0])


def _still_holding(labels: list[Node], paragraph: Node) -> list[Node]:
    """A label holds the next thing, further lists, and labels such as `Soon:` that only rank them."""
    if not labels or labels[-1].lines.stop <= labels[-1].lines.start + labels[-1].markdown.count("\n") + 1:
        is_peer = (
            labels and headings.judge(label_of(paragraph.markdown)[0], is_label=True) is not Says.NOTHING
        )
        return [] if is_peer and not headings.only_ranks(paragraph.words) else labels[:_LABEL_DEPTH]
    outer = labels[:-1] if headings.only_ranks(labels[-1].words) else labels
    return (
        outer[:_LABEL_DEPTH] if paragraph.kind is Kind.LABEL and headings.only_ranks(paragraph.words) else []
    )


def _unquoted(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        if block.type == "blockquote":
            yield from (inner for inner in block.children if inner.type == "paragraph")
        else:
            yield block


def _leaves(source: Source, block: Block) -> Iterator[Node]:
    if block.type == "paragraph":
        yield from _paragraph(text_of(block), lines_of(block))
    elif block.type == "table":
        for line, text, states in rows_of(source.lines, lines_of(block)):
            yield Node(Kind.ROW, text, range(line, line + 1), cells=states)
    elif is_list(block):
        for item in block.children:
            first = item.children[0] if item.children else None
            own = text_of(first) if first and first.type in ("paragraph", "heading") else ""
            nested = [node for inner in item.children if is_list(inner) for node in _leaves(source, inner)]
            yield Node(Kind.ITEM, own, lines_of(item), nested)


def _paragraph(text: str, lines: range) -> Iterator[Node]:
    label, rest = label_of(text)
    is_shouted = "\n" not in text and text.isupper() and re.fullmatch(r"[^.!]{4,60}", text)
    is_label = (label and not rest) or text.rstrip("*_").endswith((":", "\uff1a")) or is_shouted
    yield Node(Kind.LABEL if is_label else Kind.PARAGRAPH, text, lines)
