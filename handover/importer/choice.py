"""Which parts of a document are open work, and which only may be."""

import re
from typing import NamedTuple

from handover.base.text import safe
from handover.importer import grouping, headings, marks, words
from handover.importer.headings import Says
from handover.importer.markup import label_of
from handover.importer.outdated import doubt_the_outdated
from handover.importer.outline import Kind, Node, outline
from handover.importer.parts import UNJUDGED, Item, Part
from handover.importer.run_in import run_in
from handover.importer.source import Source
from handover.importer.unjudged import unjudged

# `Remaining: 12 tests` counts work, and names none.
_COUNT = re.compile(r"[*~+-]*\d+(?:%|\W*(?:$|tests|features|tasks|items|\d))")


class _Place(NamedTuple):
    """Where a node stands."""

    part: Part
    says: Says
    # Under a title such as `TODO`, headings are topics, and paragraphs are remarks.
    is_whole_file: bool = False
    # Under a heading such as `Known issues`, only an item that asks for a mend is work.
    are_faults: bool = False


def choose(source: Source, name: str, asked: tuple[str, ...]) -> list[Part]:
    """Every part, in order. Text above the first heading goes by `name`."""
    return _Chooser(source, name, asked).parts


def names(asked: str, heading: str) -> bool:
    """Whether `--section` means this heading. Its number, and what follows a dash, may be left out."""
    wanted, whole = _as_name(asked), _as_name(heading)
    shorter = (headings.unnumbered(heading), headings.clauses(heading)[0])
    return bool(asked.strip()) and (wanted == whole or wanted in map(_as_name, shorter))


def _as_name(text: str) -> str:
    """Less the signs around it, which are hard to type."""
    name = " ".join(words.caseless(safe(text)).replace("`", "").split())
    return re.sub(r"^\W+|[^\w+#)]+$", "", name) or name


class _Chooser:
    def __init__(self, source: Source, name: str, asked: tuple[str, ...]) -> None:
        self._source = source
        self._asked = asked
        self.parts: list[Part] = []
        self._root = root = outline(source, name)
        self._has_boxes = any(marks.UNCHECKED.match(node.markdown) for node in root.below())
        tops = [node for node in root.children if node.section and node.section.level == 1]
        # The first of several such headings is a section like the rest, if it names work.
        is_section = len(tops) > 1 and headings.says_only_open(tops[0].words)
        self._title = tops[0] if source.title and not is_section else None
        self._group(root, _Place(Part(name, 1, False), Says.NOTHING))
        if not asked:
            doubt_the_outdated(self.parts, root, self._title)
            for node, part in unjudged(root, self._title, self.parts):
                part.items.append(Item(node.text_in(source), node.lines, UNJUDGED))

    def _group(self, node: Node, outer: _Place) -> None:
        heading = node.words if node.section else node.words.rstrip(":\uff1a")
        place = self._inside(node, outer)
        part = Part(heading, node.lines.start + 1, place.says is Says.OPEN)
        is_named = node.section or place.says is not outer.says or (node.children and len(heading) <= 60)
        if is_named and (node is not self._root or self._source.root.blocks):
            self.parts.append(part)
            place = place._replace(part=part)
        is_among_work = outer.says is place.says in (Says.OPEN, Says.MAYBE) and not _names_work(node)
        if node in (self._root, self._title) or place.says is Says.DONE or self._holds_asked(node):
            self._children(node, place)
        elif grouping.holds_nothing(node):
            return
        elif is_among_work and grouping.is_one_item(node, in_list_of_work=place.is_whole_file):
            self._add(node, place)
        else:
            self._children(node, place)

    def _inside(self, node: Node, outer: _Place) -> _Place:
        is_top = node in (self._root, self._title)
        says = headings.judge(node.words, is_label=node.kind is not Kind.HEADING)
        if self._is_asked(node.words):
            return _Place(outer.part, Says.OPEN)
        if not is_top and (says is Says.DONE or node.is_done):
            return _Place(outer.part, Says.DONE)
        if self._asked:
            return outer
        if is_top:
            return self._inside_top(node, outer)
        if says is Says.OPEN:
            return _Place(outer.part, Says.OPEN, are_faults=headings.only_admits_faults(node.words))
        if outer.says is Says.OPEN:
            is_aside = says is Says.ADVICE and not marks.is_order(node.words) and len(node.words.split()) < 4
            is_aside = is_aside or headings.is_for_reader(node.words)
            is_aside = is_aside and not re.match(r"\W*\d", node.words)
            return _Place(outer.part, Says.MAYBE) if is_aside else outer
        if outer.says is Says.MAYBE and node.section and headings.is_unfinished(node.words):
            return _Place(outer.part, Says.OPEN)
        if says is Says.NOTHING or (says is Says.MAYBE and outer.says in (Says.DONE, Says.ADVICE)):
            return outer
        return _Place(outer.part, says)

    def _inside_top(self, node: Node, outer: _Place) -> _Place:
        """A title says what the file is for. Only one such as `TODO` makes work of all its sections."""
        name = re.sub(r"[_\W]+", " ", node.words.rpartition(".")[0]) if node is self._root else node.words
        is_list = any(words.LIST_OF_WORK.search(c) and len(c.split()) < 4 for c in headings.clauses(name))
        # An application that keeps to-do lists is no such list itself.
        if (is_list and not re.search(r"(?i)\bapp", name)) or outer.is_whole_file:
            return _Place(outer.part, Says.OPEN, is_whole_file=True)
        if headings.judge(name) is not Says.OPEN:
            return _Place(outer.part, Says.NOTHING)
        is_plain = headings.says_only_open(name) and not words.SESSION.search(words.caseless(name))
        return _Place(outer.part, Says.OPEN if is_plain or not node.has_sections else Says.MAYBE)

    def _children(self, parent: Node, place: _Place) -> None:
        has_items = any(_holds_items(node) for node in parent.children)
        has_done = any(node.is_done for node in parent.children)
        is_title = parent in (self._root, self._title) and not (place.is_whole_file or self._asked)
        for node in parent.children:
            if is_title and node.section:
                place = _Place(place.part, Says.NOTHING)
            if node.is_group:
                self._group(node, place)
            elif node.kind is Kind.PARAGRAPH:
                self._paragraph(node, place, is_remark=has_items or place.is_whole_file)
            elif has_done and place.says is Says.DONE:
                # A box left empty among ticked ones was left so on purpose.
                self._listed(node, place._replace(says=Says.NOTHING))
            else:
                self._listed(node, place)

    def _listed(self, node: Node, place: _Place) -> None:
        label, rest = label_of(node.markdown)
        name = label if label and not rest else node.words
        marked = sum(child.is_marked_open for child in node.children)
        if node.children and (grouping.names_a_group(name) or self._is_asked(name)):
            self._group(node, place)
        elif node.is_done or (node.children and len(name.split()) < 4 and headings.judge(name) is Says.DONE):
            self._children(node, place._replace(says=Says.NOTHING))
        elif marks.says_nothing(marks.UNCHECKED.sub("", node.markdown, 1)) and not node.children:
            return
        elif node.is_marked_open:
            self._add(node, place, is_marked=True)
        elif marked > 1 or (node.children and all(child.is_done for child in node.children)):
            self._children(node, place)
        elif place.says is not Says.OPEN and self._is_labelled(node):
            self._labelled(node)
        elif place.says in (Says.OPEN, Says.MAYBE):
            self._add(node, place)
        else:
            self._children(node, place)

    def _paragraph(self, node: Node, place: _Place, *, is_remark: bool) -> None:
        is_idle = node.is_footer or node.is_done or marks.is_field(node.markdown)
        if self._is_labelled(node):
            self._labelled(node)
        elif place.says is not Says.OPEN or is_idle or marks.says_nothing(node.markdown):
            return
        elif not is_remark or run_in(node.markdown):
            is_further = place.part.items and len(node.words.split()) > 8 and not marks.is_order(node.words)
            self._add(node, place, doubt="may be a remark" if is_further else None)
        elif marks.is_order(node.words):
            self._add(node, place, doubt="may be a remark")

    def _labelled(self, node: Node) -> None:
        """A line such as `Next: mend it`."""
        label, rest = label_of(node.markdown)
        self.parts.append(part := Part(label, node.lines.start + 1, True))
        if not (marks.says_nothing(rest) or marks.is_done(rest) or _COUNT.match(rest)):
            self._add(
                node, _Place(part, Says.OPEN), doubt=None if self._asked else marks.doubt_about(rest, rest)
            )

    def _add(self, node: Node, place: _Place, *, doubt: str | None = None, is_marked: bool = False) -> None:
        if self._asked and place.says is not Says.OPEN:
            return
        text = node.text_in(self._source)
        if place.says is Says.DONE:
            doubt = doubt or "is under a heading that says done"
        elif place.says is Says.MAYBE and not is_marked:
            doubt = doubt or "is under a heading that may not mean work"
        elif not self._asked:
            is_nameless = any(
                re.fullmatch(rf"[\W\d]*{re.escape(cell)}", text.partition(";")[0]) for cell in node.cells
            )
            doubt = doubt or ("is vague" if is_nameless else marks.doubt_about(node.markdown, text))
            doubt = doubt or (None if is_marked else self._doubt_about_unmarked(node, place))
        parts = run_in(text) if node.kind is Kind.PARAGRAPH else []
        if not parts:
            items = [Item(text, node.lines, doubt)]
        else:
            # A part starts anywhere in a line, so its line breaks would fall oddly.
            texts = (" ".join(part.split()) for part in parts if not marks.is_done(part))
            items = [Item(text, node.lines, doubt, shares_lines=True) for text in texts]
        place.part.items += items

    def _doubt_about_unmarked(self, node: Node, place: _Place) -> str | None:
        if place.is_whole_file and self._has_boxes:
            return "has no box, where other items have"
        is_wanted = node.section or marks.is_order(node.words)
        return "may be an accepted limit" if place.are_faults and not is_wanted else None

    def _is_labelled(self, node: Node) -> bool:
        label, rest = label_of(node.markdown)
        if not rest or node.kind is Kind.ROW:
            return False
        return self._is_asked(label) if self._asked else headings.says_only_open(label)

    def _is_asked(self, heading: str) -> bool:
        return any(names(asked, heading) for asked in self._asked)

    def _holds_asked(self, node: Node) -> bool:
        groups = (inner for inner in (node, *node.below()) if inner.is_group) if self._asked else ()
        return any(self._is_asked(group.words) for group in groups)


def _names_work(node: Node) -> bool:
    """`Next steps` does. `Next: mend the gate` is the work."""
    label, rest = label_of(node.words)
    return headings.judge(node.words, is_label=not node.section) is Says.OPEN and not marks.is_order(
        rest or label
    )


def _holds_items(node: Node) -> bool:
    if node.kind is Kind.LABEL:
        return any(map(_holds_items, node.children))
    return node.kind is not Kind.PARAGRAPH or bool(run_in(node.markdown))
