"""Whether a heading is one item with its details, or the name of a group of items."""

import re

from handover.importer import headings, marks, words
from handover.importer.naming import ID
from handover.importer.outline import Kind, Node
from handover.importer.run_in import run_in

_ONE_OF_MANY = re.compile(
    r"\W*(?:issue|bug|task|step|option|problem|question|feature|priority) #?\w{1,3}: *\w"
)
_STAGE = re.compile(r"\W*(?:phase|fase|week|sprint|milestone|stage|v)\W?\d")


def is_one_item(node: Node, *, in_list_of_work: bool) -> bool:
    """For a heading or label among open work. In a file that is all one list, headings are mostly topics."""
    title = node.words
    if ID.search(title):
        return True
    listed = [inner for inner in node.below() if inner.kind in (Kind.ITEM, Kind.ROW)]
    if any(inner.is_marked_open or inner.is_done for inner in listed):
        return False
    is_numbered = headings.unnumbered(title) != title or bool(_ONE_OF_MANY.match(words.caseless(title)))
    if node.kind is not Kind.HEADING:
        is_bold = node.markdown.startswith("**") and not marks.is_field(node.markdown)
        if not listed:
            return marks.is_order(title) or (
                is_bold and bool(node.children) and not headings.only_ranks(title)
            )
        return is_bold and (is_numbered or marks.is_order(title))
    if in_list_of_work:
        return bool(node.children) and not listed and not node.has_sections
    if not node.children:
        return not headings.only_ranks(title)
    first = node.children[0]
    if first.section:
        return is_numbered
    if headings.only_ranks(title) and not _ONE_OF_MANY.match(words.caseless(title)):
        return first.kind is Kind.PARAGRAPH and len(headings.clauses(title)[-1].split()) > 3
    if _STAGE.match(words.caseless(title)) and listed:
        return False
    if first.kind in (Kind.PARAGRAPH, Kind.LABEL) or any(marks.is_field(n.markdown) for n in node.children):
        return not run_in(first.markdown)
    return is_numbered or marks.is_order(title) or len(headings.clauses(title)[0].split()) > 4


def holds_nothing(node: Node) -> bool:
    """A heading with only `None at present` below it."""
    return (
        len(node.children) == 1
        and not node.children[0].children
        and marks.says_nothing(node.children[0].markdown)
    )


def names_a_group(name: str) -> bool:
    """For a list item with others below it: `Later (Q4)` does, and `Next: mend the gate` doesn't."""
    has_more = re.search(r"(?::|\s[-\u2013\u2014]) *\w", name)
    return not has_more and (headings.says_only_open(name) or headings.only_ranks(name))
