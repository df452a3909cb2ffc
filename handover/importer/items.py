"""The open items in Markdown blocks: list items, table rows and paragraphs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it.tree import SyntaxTreeNode as Block

from handover.importer import vocabulary
from handover.importer.naming import ID
from handover.importer.source import Source, is_list, lines_of, plain, text_of

_LABEL = re.compile(
    r"(?:\*\*|__)(.{1,120}?)(?:\*\*|__)[:\uff1a]?\s*|([^:\uff1a\n]{1,60})(?::\s+|:$|\uff1a\s*)"
)
_CODE_OR_MARK = re.compile(r"`[^`]*`|[()\uff08\uff09;]|\s\u00b7\s")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_STATUS_COLUMN = re.compile(r"(?i)status|state|done|状态|^$")


class Item(NamedTuple):
    text: str
    # The lines that leave the prose, and what of them stays there.
    lines: range
    stays: str = ""


def label_of(markdown: str) -> tuple[str, str]:
    """The words in bold or before a colon that start the text, if any, and the rest."""
    match = _LABEL.match(markdown)
    if not match:
        return "", markdown
    return plain(match[1] or match[2]).rstrip(":\uff1a"), markdown[match.end() :]


def items_in(source: Source, blocks: list[Block]) -> list[Item]:
    """Beside a list or a table, a paragraph is taken for comment on it, unless it is plainly an item."""
    only_prose = not any(is_list(b) or b.type == "table" or run_in(b) for b in blocks)
    items: list[Item] = []
    under_done_label = False
    for block in blocks:
        if block.type == "paragraph":
            label, rest = label_of(text_of(block))
            under_done_label = not rest and vocabulary.says_done(label)
            if rest and (only_prose or run_in(block) or vocabulary.says_only_open(label)):
                items += paragraph_items(block)
        elif is_list(block) and not under_done_label:
            items += _list_items(source, block)
        elif block.type == "table" and not under_done_label:
            items += _rows(source, block)
    return items


def unchecked_boxes(source: Source, blocks: list[Block]) -> Iterator[Item]:
    for block in filter(is_list, blocks):
        for item in block.children:
            text = source.item_text(item)
            if vocabulary.UNCHECKED.match(text) and vocabulary.is_open_item(text):
                yield _list_item(text, item)
            else:
                yield from unchecked_boxes(source, item.children)


def _list_items(source: Source, block: Block) -> Iterator[Item]:
    for item in block.children:
        text = source.item_text(item)
        nested = list(filter(is_list, item.children))
        label, rest = label_of(text.partition("\n")[0])
        if not vocabulary.is_open_item(text) or (nested and not rest and _is_done_label(label)):
            yield from unchecked_boxes(source, nested)
        elif nested and not rest and vocabulary.says_only_open(label):
            yield from items_in(source, nested)
        else:
            yield _list_item(text, item)


def _is_done_label(label: str) -> bool:
    return len(label.split()) < 4 and vocabulary.says_done(label)


def _list_item(text: str, item: Block) -> Item:
    box = vocabulary.UNCHECKED.match(text)
    return Item(text[box.end() :] if box else text, lines_of(item))


def _rows(source: Source, table: Block) -> Iterator[Item]:
    place = lines_of(table)
    headers = _cells(source.lines[place.start])
    for number in place[2:]:
        cells = _cells(source.lines[number])
        named = [(h, c) for h, c in zip(headers + [""] * len(cells), cells, strict=False) if c]
        if any(_STATUS_COLUMN.search(header) and _is_done_cell(header, cell) for header, cell in named):
            continue
        # A row is led by the first cell that has words, and by any number or id before it.
        lead = next((n for n, (_, c) in enumerate(named) if _has_words(c)), 0) + 1
        subject = [cell for _, cell in named[:lead]]
        if (
            not subject
            or any(c.startswith("~~") for c in subject)
            or not vocabulary.is_open_item(subject[-1])
        ):
            continue
        details = [f"{header}: {cell}" if header else cell for header, cell in named[lead:]]
        yield Item("; ".join([" ".join(subject), *details]), range(number, number + 1))


def _cells(row: str) -> list[str]:
    """From the line itself: the parser drops cells that have no header."""
    inner = row.strip().removeprefix("|").removesuffix("|")
    return [cell.strip().replace("\\|", "|") for cell in _CELL_EDGE.split(inner)]


def _is_done_cell(header: str, cell: str) -> bool:
    ticked = "done" in header.lower() and cell.lower() in ("x", "y", "yes")
    return ticked or vocabulary.is_done_status(cell)


def _has_words(cell: str) -> bool:
    return bool(re.search(r"[^\W\d]{2}", ID.sub("", plain(cell))))


def run_in(block: Block) -> list[str]:
    """The parts of a paragraph that is a list in all but form: split by middle dots, or ids by semicolons."""
    if block.type != "paragraph":
        return []
    text = text_of(block)
    if len(dotted := _split(text, "\u00b7")) > 2:
        return dotted
    label, rest = label_of(text)
    parts = _split(rest, ";")
    with_ids = sum(bool(ID.match(plain(part))) for part in parts)
    if with_ids > 1 and with_ids * 2 > len(parts) and vocabulary.says_only_open(label):
        return parts
    return []


def paragraph_items(block: Block) -> list[Item]:
    text = text_of(block)
    parts = run_in(block) or [text]
    label, rest = label_of(text)
    if vocabulary.says_only_open(label) and not vocabulary.is_open_item(rest):
        return []
    others = [text[: text.find(parts[0])].strip(), *(p for p in parts if not vocabulary.is_open_item(p))]
    stays = " \u00b7 ".join(filter(None, others))
    # A part starts anywhere in a line, so its line breaks would fall oddly.
    texts = [" ".join(part.split()) for part in parts] if len(parts) > 1 else parts
    return [Item(part, lines_of(block), stays) for part in texts if vocabulary.is_open_item(part)]


def _split(text: str, separator: str) -> list[str]:
    """Outside brackets and code."""
    parts, start, depth = [], 0, 0
    for mark in _CODE_OR_MARK.finditer(text):
        if mark[0] in "(\uff08":
            depth += 1
        elif mark[0] in ")\uff09":
            depth = max(depth - 1, 0)
        elif not depth and mark[0].strip() == separator:
            parts.append(text[start : mark.start()])
            start = mark.end()
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]
