"""What import has no opinion on. It may be work, so it is listed."""

from collections.abc import Iterator

from handover.importer import headings, marks
from handover.importer.headings import Says
from handover.importer.outline import Kind, Node
from handover.importer.parts import Part

# A section with more paragraphs than this is an account of something.
_SHORT = 3


def unjudged(root: Node, title: Node | None, parts: list[Part]) -> Iterator[tuple[Node, Part]]:
    """The list items, rows and short texts that are in no item, and are neither finished nor background."""
    covered = {line for part in parts for item in part.items for line in item.lines}
    by_line = {part.line - 1: part for part in parts}

    def within(parent: Node, part: Part, is_aside: bool) -> Iterator[tuple[Node, Part]]:
        is_short = sum(node.kind is Kind.PARAGRAPH for node in parent.children) <= _SHORT
        for node in parent.children:
            if node.is_group:
                says = headings.judge(node.words, is_label=not node.section)
                if node is title:
                    says = Says.NOTHING
                elif node.is_done:
                    says = Says.DONE
                stays_aside = says in (Says.DONE, Says.ADVICE) or (is_aside and says is not Says.OPEN)
                yield from within(node, by_line.get(node.lines.start, part), stays_aside)
            elif is_aside or node.is_done or node.lines.start in covered:
                continue
            elif not covered.isdisjoint(node.lines):
                yield from within(node, part, is_aside)
            elif _may_be_work(node) and (is_short or node.kind is not Kind.PARAGRAPH):
                yield node, part

    return within(root, parts[0], False) if parts else iter(())


def _may_be_work(node: Node) -> bool:
    return bool(node.children) or not marks.says_nothing(marks.UNCHECKED.sub("", node.markdown, 1))
