"""Whether a heading is one item with its details, or the name of a group of items."""

import re

from handover.importer import headings, marks, words
from handover.importer.naming import ID
from handover.importer.outline import Kind, Node
from handover.importer.run_in import run_in

_ONE_OF_MANY = re.compile(
    r"\W*(?:issue|bug|task|step|option|problem|question|feature|priority) #?\w{1,3}: *\w"
)
_SINGLE = re.compile(r"\W*(?:(?:current|next) (?:task|focus|step|action|feature|issue)\b|pick up)")
_DETAILS = re.compile(
    r"\W*(?:to (?:test|run|verify|reproduce|start|resume)\b|steps\b|after |requirements|files to|acceptance"
    r"|expected|estimated|benefits)"
)
_AHEAD = re.compile(rf"{words.MILESTONE.pattern}|{words.PROPOSALS.pattern}")
_STAGE = re.compile(r"\W*(?:phase|fase|week|sprint|milestone|stage|v)\W?\d")
_MANY_BOXES = 4


def is_one_item(node: Node, *, in_list_of_work: bool) -> bool:
    """For a heading or label among open work. In a file that is all one list, headings are mostly topics."""
    title = node.words
    if ID.search(title):
        return True
    listed = [inner for inner in node.below() if inner.kind in (Kind.ITEM, Kind.ROW)]
    if any(inner.is_marked_open or inner.is_done for inner in listed):
        return False
    is_numbered = headings.unnumbered(title) != title or bool(_ONE_OF_MANY.match(words.folded(title)))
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
    if headings.only_ranks(title) and not _ONE_OF_MANY.match(words.folded(title)):
        return first.kind is Kind.PARAGRAPH and len(headings.clauses(title)[-1].split()) > 3
    if _STAGE.match(words.folded(title)) and listed:
        return False
    if first.kind in (Kind.PARAGRAPH, Kind.LABEL) or any(marks.is_field(n.markdown) for n in node.children):
        return not run_in(first.markdown)
    return is_numbered or marks.is_order(title) or len(headings.clauses(title)[0].split()) > 4


def is_checklist(node: Node) -> bool:
    """Under a heading that may not mean work, this many boxes are most often the steps of one job."""
    groups = (inner for inner in node.below() if inner.is_group)
    if any(headings.judge(group.words, is_label=not group.section) is headings.Says.OPEN for group in groups):
        return False
    return sum(bool(marks.UNCHECKED.match(inner.markdown)) for inner in node.below()) >= _MANY_BOXES


def is_one_task(node: Node) -> bool:
    """Under `Current task`, a first paragraph names the work, and the lists after it are its details."""
    if len(node.children) < 2 or not _SINGLE.match(words.folded(node.words)):
        return False
    first = node.children[0]
    is_described = marks.is_field(first.markdown) or (first.kind is Kind.PARAGRAPH and not node.has_sections)
    return is_described and not any(inner.is_marked_open for inner in node.below())


def is_plan(node: Node) -> bool:
    """`Before launch` heads work if it lists things to do, and facts or routines if it doesn't."""
    listed = [child for child in node.children if child.kind is Kind.ITEM]
    orders = sum(marks.is_order(item.words) and not marks.doubt_about(item.words, "") for item in listed)
    return bool(_AHEAD.search(words.folded(node.words))) and orders * 2 >= len(listed) > 1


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


def gives_details(label: Node) -> bool:
    """`Files:` and `To test:` do, so what they list is no work of its own."""
    is_how = _DETAILS.match(words.folded(label.words)) or marks.is_field(label.markdown)
    return label.kind is Kind.LABEL and bool(is_how)


def is_unfinished(node: Node) -> bool:
    """A heading that names one piece of work, and whose own words or `Status:` line say that it is open."""
    if headings.judge(node.words) is headings.Says.ADVICE or headings.is_for_reader(node.words):
        return False
    return headings.is_unfinished(node.words) or any(map(marks.is_open_state, node.states))
