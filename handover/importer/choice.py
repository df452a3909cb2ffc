"""Which sections of a document hold open work."""

from collections.abc import Iterator
from typing import NamedTuple

from markdown_it.tree import SyntaxTreeNode as Block

from handover.importer import vocabulary
from handover.importer.items import Item, items_in, label_of, paragraph_items, run_in, unchecked_boxes
from handover.importer.naming import ID
from handover.importer.source import Section, Source, is_list, lines_of, text_of


class Part(NamedTuple):
    """A section, or a label such as `Next steps:` that stands for one. Lines count from 1."""

    heading: str
    line: int
    taken: bool
    items: list[Item]


def choose(source: Source, name: str, asked: tuple[str, ...]) -> list[Part]:
    """Every part, in order. Text above the first heading goes by `name`."""
    return list(_Chooser(source, name, asked).parts(source.root))


def names(asked: str, heading: str) -> bool:
    """Whether `--section` means this heading. Its number, and what follows a dash, may be left out."""
    wanted = " ".join(vocabulary.folded(asked).lstrip("#").replace("`", "").split()).rstrip(":")
    whole = vocabulary.folded(heading).replace("`", "").rstrip(":")
    forms = (whole.lstrip("# "), vocabulary.unnumbered(whole), vocabulary.clauses(whole)[0])
    return bool(wanted) and wanted in forms


class _Chooser:
    def __init__(self, source: Source, name: str, asked: tuple[str, ...]) -> None:
        self._source = source
        self._name = name
        self._asked = asked

    def parts(self, section: Section, inherited: bool = False) -> Iterator[Part]:
        heading, line = section.heading if section.level else self._name, section.start + 1
        is_done = bool(section.level) and _is_done(section)
        named = self._is_asked(heading)
        if not (named or is_done) and self._is_one_item(section, inherited):
            yield Part(heading, line, True, [self._whole(section)])
            return
        taken = named or (not is_done and (inherited or self._looks_open(section)))
        if taken:
            yield Part(heading, line, True, items_in(self._source, section.blocks))
        else:
            is_index = not self._asked and vocabulary.only_points_elsewhere(heading)
            labels = [] if is_index else list(self._labelled(section.blocks))
            held = {number for label in labels for item in label.items for number in item.lines}
            boxes = [] if self._asked or is_done else list(unchecked_boxes(self._source, section.blocks))
            boxes = [box for box in boxes if held.isdisjoint(box.lines)]
            if section.level or section.blocks:
                yield Part(heading, line, bool(boxes), boxes)
            yield from labels
        for child in section.children:
            yield from self.parts(child, taken and bool(section.level))

    def _is_asked(self, heading: str) -> bool:
        return any(names(asked, heading) for asked in self._asked)

    def _looks_open(self, section: Section) -> bool:
        if self._asked:
            return False
        if section is self._source.title or not section.level:
            return vocabulary.says_only_open(section.heading or self._name.rpartition(".")[0])
        return vocabulary.says_open(section.heading)

    def _is_one_item(self, section: Section, inherited: bool) -> bool:
        """Under an open heading, a sub-heading is either an item or the name of a group of them."""
        heading = vocabulary.unnumbered(section.heading)
        if not inherited:
            may_be = not self._asked and not section.children and section is not self._source.title
            return may_be and vocabulary.states_a_need(heading) and not vocabulary.says_open(heading)
        if any(self._is_asked(other.heading) for other in section.family):
            return False
        if ID.search(heading):
            return True
        blocks = section.blocks
        if vocabulary.says_only_open(heading) or any(unchecked_boxes(self._source, blocks)):
            return False
        if not blocks:
            return not section.children
        is_name = heading == section.heading and len(heading.split()) < 4
        starts_with_items = is_list(blocks[0]) or blocks[0].type == "table"
        return not (run_in(blocks[0]) or (starts_with_items and (is_name or vocabulary.says_open(heading))))

    def _whole(self, section: Section) -> Item:
        stop = section.family[-1].stop
        body = "\n".join(self._source.lines[section.body : stop]).strip("\n")
        title = " ".join(vocabulary.unnumbered(section.markdown).split())
        return Item(f"{title}\n\n{body}".strip(), range(section.start, stop))

    def _labelled(self, blocks: list[Block], in_item: Block | None = None) -> Iterator[Part]:
        """Labels do the work of headings in many files, and mark stray items in others."""
        used = None
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            if is_list(block) and block is not used:
                for item in block.children:
                    yield from self._labelled(item.children, item)
            if block.type == "blockquote" and not in_item:
                yield from self._labelled([b for b in block.children if b.type == "paragraph"])
            if block.type != "paragraph":
                continue
            label, rest = label_of(text_of(block))
            taken = self._is_asked(label) if self._asked else vocabulary.says_only_open(label)
            line = lines_of(block).start + 1
            if label and not rest and following and (is_list(following) or following.type == "table"):
                taken = taken or not (
                    self._asked or in_item or len(label) > 40 or not vocabulary.says_open(label)
                )
                if taken:
                    used = following
                if taken or not in_item:
                    yield Part(label, line, taken, items_in(self._source, [following]) if taken else [])
            elif taken and rest and in_item and vocabulary.is_open_item(rest) and block is blocks[0]:
                yield Part(label, line, True, [Item(self._source.item_text(in_item), lines_of(in_item))])
                return
            elif taken and rest and not in_item:
                yield Part(label, line, True, paragraph_items(block))


def _is_done(section: Section) -> bool:
    if not vocabulary.is_open_item(vocabulary.unnumbered(section.markdown)):
        return True
    # In a longer heading such a word may be part of the task: `Retry when the socket is closed`.
    return len(vocabulary.clauses(section.heading)[0].split()) < 5 and vocabulary.says_done(section.heading)
