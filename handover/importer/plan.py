"""A plan: which lines of the file are which thread or note."""

import re
from bisect import bisect_left, bisect_right
from typing import Any

from handover.author.changes import checked_key
from handover.base.json_input import JsonInput
from handover.base.text import OVER_LIMIT, SIZE_LIMIT
from handover.document import receipts
from handover.document.items import KINDS
from handover.document.next_step import NEXT
from handover.importer.draft import Draft, NewNote
from handover.importer.items import new_items
from handover.importer.markup import TICKED, UNTICKED
from handover.importer.naming import Keys

EXAMPLE = "handover import --help  # shows a plan"
_RANGE = re.compile(r"\s*(\d{1,9})(?:\s*[-\u2013]\s*(\d{1,9}))?\s*")
_TYPES = {"text": str, "description": str, "type": str, "pin": bool}


class Plan:
    def __init__(self, draft: Draft, given: JsonInput) -> None:
        self._draft, self._source, self._given = draft, draft.source, given
        self._by_line = {node.lines.start: node for node in reversed(list(draft.root.below()))}
        self._size = 0

    def follow(self) -> None:
        given = self._given
        fields = given.fields("", given.value, ("threads", "notes"))
        for key, thread in given.fields("threads", fields.get("threads", {})).items():
            self._thread(key, *self._read(key, thread, ("text", NEXT, *KINDS)))
        for slug, note in given.fields("notes", fields.get("notes", {})).items():
            self._note(slug, *self._read(slug, note, ("description", "type", "pin")))
        self._list_what_is_left()

    def _read(
        self, name: str, value: object, known: tuple[str, ...]
    ) -> tuple[str, list[range], dict[str, Any]]:
        fields = self._given.fields(name, value, ("lines", *known))
        for field, part in fields.items():
            if not isinstance(part, kind := _TYPES.get(field, object)):
                raise self._given.fault(
                    name, f"`{field}` of `{name}` must be {'a string' if kind is str else 'true or false'}"
                )
        lines = fields.pop("lines", "")
        written = ",".join(map(str, lines if isinstance(lines, list) else [lines]))
        with self._given.at(name):
            key = checked_key(name)
        return key, [self._lines(name, one) for one in written.split(",")], fields

    def _lines(self, name: str, written: str) -> range:
        if not (found := _RANGE.fullmatch(written)):
            raise self._given.fault(name, f'`{name}` needs `lines` such as "12-15, 20"')
        first, last, numbers = int(found[1]), int(found[2] or found[1]), self._source.numbers
        if not 1 <= first <= last <= numbers[-1]:
            end = numbers[self._source.trimmed(range(len(numbers)))[-1]]
            cause = f"`{name}` has lines {written.strip()}, and the file's run from 1 to {end}"
            raise self._given.fault(name, cause, "number them as `cat -n` does")
        lines = range(bisect_left(numbers, first), bisect_right(numbers, last))
        self._size += len(self._source.text_of(lines)) + 1
        if self._size > SIZE_LIMIT:
            raise self._given.fault(name, f"what the plan takes {OVER_LIMIT}", "give each line to one thread")
        if not (lines := self._source.trimmed(lines)):
            raise self._given.fault(
                name, f"`{name}` has only blank lines at {written.strip()}", "number them as `cat -n` does"
            )
        return lines

    def _thread(self, name: str, key: str, places: list[range], fields: dict[str, Any]) -> None:
        draft, own = self._draft, fields.pop("text", "").strip()
        if key in draft.earlier.used:
            if key not in {draft.earlier.names.get(self._source.mark_of(lines)) for lines in places}:
                raise self._given.fault(
                    name, f"`{key}` is a thread already", "give it another key, or leave it out"
                )
            return
        text = own or "\n\n".join(map(self._text, places))
        with self._given.at(name):
            for verb, value in {"open": text, **fields}.items():
                draft.changes.add(verb, key, value)
        draft.take(receipts.THREAD, key, places, stays=bool(own))

    def _text(self, lines: range) -> str:
        """Whole items get a paragraph each. A checklist, and any other range, stays as it was typed."""
        source, rest = self._source, lines
        texts: list[str] = []
        while rest:
            node = self._by_line.get(rest.start)
            has_box = node and (node.starts_with(UNTICKED) or node.starts_with(TICKED))
            if not node or source.trimmed(node.lines).stop > lines.stop or (texts and has_box):
                return re.sub(r"^#+\s+", "", source.text_of(lines))
            texts.append(node.text_in(source))
            rest = source.trimmed(range(node.lines.stop, lines.stop))
        return "\n\n".join(texts)

    def _note(self, name: str, slug: str, places: list[range], fields: dict[str, Any]) -> None:
        if not (description := fields.get("description", "").strip()):
            raise self._given.fault(name, f"the note `{name}` needs a `description`")
        text = "\n\n".join(map(self._source.text_of, places))
        self._draft.notes.append(
            NewNote(slug, fields.get("type", "fact"), description, text, fields.get("pin", False))
        )
        self._draft.take(receipts.NOTE, slug, places)

    def _list_what_is_left(self) -> None:
        draft = self._draft
        keys = Keys([*draft.earlier.used, *draft.changes.texts])
        for item, mark in new_items(draft, ()):
            draft.left.append((item, keys.take(item.text, mark), "is an unticked box"))
            if mark not in draft.earlier.refused:
                draft.refused.append(mark)
