"""Which parts of a document are open work, and which only may be."""

import re
from typing import NamedTuple

from handover.base.text import safe
from handover.importer import grouping, headings, marks, words
from handover.importer.headings import Says
from handover.importer.log import starts_entry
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
    # Under a heading such as `Limitations`, an item that asks for a mend is work.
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
    name = " ".join(words.folded(safe(text)).replace("`", "").split())
    return re.sub(r"^\W+|[^\w+#)]+$", "", name) or name


class _Chooser:
    def __init__(self, source: Source, name: str, asked: tuple[str, ...]) -> None:
        self._source = source
        self._asked = asked
        self.parts: list[Part] = []
        self._taken = 0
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
                part.items.append(Item(self._text(node), node.lines, UNJUDGED))

    def _group(self, node: Node, outer: _Place) -> None:
        heading = node.words if node.section else node.words.rstrip(":\uff1a")
        place, first = self._inside(node, outer), len(self.parts)
        part = Part(heading, node.lines.start + 1, place.says is Says.OPEN)
        if outer.says is Says.OPEN or place.says is Says.NOTHING:
            part.within = outer.part.whole_list
        is_named = node.section or place.says is not outer.says or (node.children and len(heading) <= 60)
        if is_named and (node is not self._root or self._source.root.blocks):
            self.parts.append(part)
            place = place._replace(part=part)
        if node in (self._root, self._title) or place.says is Says.DONE or self._holds_asked(node):
            self._children(node, place)
        elif grouping.holds_nothing(node):
            return
        elif place.says is Says.MAYBE and grouping.is_checklist(node):
            self._add(node, place, is_marked=True)
        elif place.says is Says.OPEN and grouping.is_one_task(node):
            self._add(node, place)
        elif outer.says is place.says and outer.says in (Says.OPEN, Says.MAYBE) and not _names_work(node):
            if grouping.is_one_item(node, in_list_of_work=place.is_whole_file):
                self._add(node, place)
            else:
                self._children(node, place)
        else:
            before = self._taken
            self._children(node, place)
            if self._taken == before and node.section and not part.is_open and grouping.is_unfinished(node):
                # The whole section takes the place of the doubts within it.
                for inner in self.parts[first:]:
                    inner.items.clear()
                self._add(node, place, is_marked=True)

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
        is_plan = says is Says.MAYBE and outer.says is Says.NOTHING and grouping.is_plan(node)
        if says is Says.OPEN or is_plan:
            is_advice = not node.section and _may_be_advice(node.words, outer)
            are_faults = headings.only_admits_faults(node.words)
            return _Place(outer.part, Says.MAYBE if is_advice else Says.OPEN, are_faults=are_faults)
        if outer.says is Says.OPEN:
            is_aside = says is Says.ADVICE and not marks.is_order(node.words) and len(node.words.split()) < 4
            is_aside = is_aside or headings.is_for_reader(node.words) or headings.gives_reasons(node.words)
            is_aside = is_aside and not re.match(r"\W*\d", node.words)
            return _Place(outer.part, Says.MAYBE) if is_aside or grouping.gives_details(node) else outer
        if outer.says is Says.MAYBE and node.section and headings.is_unfinished(node.words):
            return _Place(outer.part, Says.OPEN)
        if says is Says.NOTHING and node.section and headings.WAITING_SIGN.match(node.words):
            is_one = headings.CLAUSE_END.search(node.words) or any(n.is_done for n in node.below())
            return _Place(outer.part, Says.NOTHING if is_one else Says.OPEN)
        if says is Says.NOTHING or (says is Says.MAYBE and outer.says in (Says.DONE, Says.ADVICE)):
            return outer
        return _Place(outer.part, says, are_faults=bool(words.FAULTS.search(words.folded(node.words))))

    def _inside_top(self, node: Node, outer: _Place) -> _Place:
        """A title says what the file is for. Only one such as `TODO` makes work of all its sections."""
        name = re.sub(r"[_\W]+", " ", node.words.rpartition(".")[0]) if node is self._root else node.words
        is_list = any(words.LIST_OF_WORK.search(c) and len(c.split()) < 4 for c in headings.clauses(name))
        # An application that keeps to-do lists is no such list itself.
        if (is_list and not re.search(r"(?i)\bapp", name)) or outer.is_whole_file:
            return _Place(outer.part, Says.OPEN, is_whole_file=True)
        if headings.judge(name) is not Says.OPEN:
            return _Place(outer.part, Says.NOTHING)
        is_plain = headings.says_only_open(name) and not words.SESSION.search(words.folded(name))
        return _Place(outer.part, Says.OPEN if is_plain or not node.has_sections else Says.MAYBE)

    def _children(self, parent: Node, place: _Place) -> None:
        has_items = any(_holds_items(node) for node in parent.children)
        has_done = any(node.is_done for node in parent.children)
        is_title = parent in (self._root, self._title) and not (place.is_whole_file or self._asked)
        for node in parent.children:
            if is_title and node.section:
                place = _Place(place.part, Says.NOTHING)
            if node is not parent.children[0] and has_items and not self._asked and starts_entry(node):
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
        elif place.says is Says.OPEN or (place.says is Says.MAYBE and not self._is_labelled(node)):
            self._add(node, place)
        elif not self._stray(node, place):
            self._children(node, place)

    def _paragraph(self, node: Node, place: _Place, *, is_remark: bool) -> None:
        if self._is_labelled(node) or place.says is not Says.OPEN or node.is_footer:
            self._stray(node, place)
        elif marks.is_field(node.markdown) or node.is_done or marks.says_nothing(node.markdown):
            return
        elif not is_remark or run_in(node.markdown):
            is_further = place.part.items and len(node.words.split()) > 8 and not marks.is_order(node.words)
            self._add(node, place, doubt="may be a remark" if is_further else None)
        elif marks.is_order(node.words) or marks.hints_at_work(node.markdown):
            self._add(node, place, doubt="may be a remark")

    def _stray(self, node: Node, place: _Place) -> bool:
        """Adds a line such as `Next: mend it`, or one that mentions work. False if it is neither."""
        label, rest = label_of(node.markdown)
        if self._is_labelled(node):
            part = Part(label, node.lines.start + 1, True, is_one_line=place.says is not Says.OPEN)
            self.parts.append(part)
            if not (marks.says_nothing(rest) or marks.is_done(rest) or _COUNT.match(rest)):
                doubt = "reads as advice" if _may_be_advice(label, place) else marks.doubt_about(rest, rest)
                self._add(node, _Place(part, Says.OPEN), doubt=None if self._asked else doubt)
            return True
        hints = any(map(marks.hints_at_work, (node.markdown, *node.states)))
        if self._asked or not hints or node.is_done or marks.is_field(node.markdown):
            return False
        self._add(node, place, doubt="mentions work in passing")
        return True

    def _add(self, node: Node, place: _Place, *, doubt: str | None = None, is_marked: bool = False) -> None:
        if self._asked and place.says is not Says.OPEN:
            return
        text = self._text(node)
        if place.says is Says.DONE:
            doubt = doubt or "is under a heading that says done"
        elif place.says is Says.MAYBE and not (
            is_marked or (place.are_faults and marks.asks_for_work(node.markdown))
        ):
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
        self._taken += not doubt

    def _doubt_about_unmarked(self, node: Node, place: _Place) -> str | None:
        if place.is_whole_file and self._has_boxes:
            return "has no box, where other items have"
        is_wanted = node.section or marks.is_order(node.words) or marks.asks_for_work(node.markdown)
        return "may be an accepted limit" if place.are_faults and not is_wanted else None

    def _text(self, node: Node) -> str:
        if node.section:
            body = "\n".join(self._source.lines[node.section.body : node.lines.stop]).strip("\n")
            return f"{' '.join(headings.unnumbered(node.markdown).split())}\n\n{body}".strip()
        if node.kind in (Kind.ROW, Kind.PARAGRAPH):
            return node.markdown
        text = self._source.item_text(node.lines)
        return text[box.end() :] if (box := marks.UNCHECKED.match(text)) else text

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


def _may_be_advice(label: str, place: _Place) -> bool:
    """Under `References`, `Roadmap:` leads to a document. `Next steps:` is work anywhere."""
    return place.says is Says.ADVICE and not re.search("(?i)next|to.?do", label)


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
