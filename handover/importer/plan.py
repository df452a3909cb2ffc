"""A plan: which lines of the file are which thread or note."""

import re
from collections.abc import Iterator
from typing import Any

from handover.author.changes import checked_key
from handover.base.json_input import JsonInput
from handover.base.text import OVER_LIMIT, SIZE_LIMIT
from handover.document.items import KINDS
from handover.document.next_step import NEXT
from handover.importer import marks, receipts
from handover.importer.draft import Draft, NewNote
from handover.importer.guess import marked
from handover.importer.naming import Keys
from handover.importer.outline import outline
from handover.importer.parts import Item, Part, Taken

EXAMPLE = "handover import --help  # shows a plan"
_RANGE = re.compile(r"\s*(\d{1,9})(?:\s*[-\u2013]\s*(\d{1,9}))?\s*")
_TYPES = {"text": str, "description": str, "type": str, "pin": bool}


class Plan:
    def __init__(self, draft: Draft, given: JsonInput) -> None:
        self._draft, self._source, self._given = draft, draft.source, given
        self._nodes = list(outline(draft.source, "").below())
        self._by_line = {node.lines.start: node for node in reversed(self._nodes)}
        self._size = 0

    def follow(self, parts: list[Part]) -> None:
        given = self._given
        fields = given.fields("", given.value, ("threads", "notes"))
        for key, thread in given.fields("threads", fields.get("threads", {})).items():
            self._thread(key, *self._read(key, thread, ("text", NEXT, *KINDS)))
        for slug, note in given.fields("notes", fields.get("notes", {})).items():
            self._note(slug, *self._read(slug, note, ("description", "type", "pin")))
        self._list_what_is_left(parts)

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
        first, last, end = int(found[1]), int(found[2] or found[1]), len(self._source.lines)
        if not 1 <= first <= last <= end:
            end = self._source.last_line(range(end))
            cause = f"`{name}` has lines {written.strip()}, and the file's run from 1 to {end}"
            raise self._given.fault(name, cause, "number them as `cat -n` does")
        self._size += len(self._source.text_of(range(first - 1, last))) + 1
        if self._size > SIZE_LIMIT:
            raise self._given.fault(name, f"what the plan takes {OVER_LIMIT}", "give each line to one thread")
        if not (lines := self._source.trimmed(range(first - 1, last))):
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
        texts = (text.strip() for lines in places for text in self._texts(lines))
        text = own or re.sub("^#+ ", "", "\n\n".join(filter(None, texts)))
        with self._given.at(name):
            for verb, value in {"open": text, **fields}.items():
                draft.changes.add(verb, key, value)
        draft.take(receipts.THREAD, key, places, leaves_lines=bool(own))
        draft.listed.append((Item(text, places[0]), key))

    def _texts(self, lines: range) -> Iterator[str]:
        """Each whole item as a thread would have it, and what stands between them as it is."""
        start = at = lines.start
        while at < lines.stop:
            node = self._by_line.get(at)
            if node and (stop := self._source.last_line(node.lines)) <= lines.stop:
                yield from (self._source.text_of(range(start, at)), node.text_in(self._source))
                start = at = stop
            else:
                at += 1
        yield self._source.text_of(range(start, at))

    def _note(self, name: str, slug: str, places: list[range], fields: dict[str, Any]) -> None:
        if not (description := fields.get("description", "").strip()):
            raise self._given.fault(name, f"the note `{name}` needs a `description`")
        text = "\n\n".join(map(self._source.text_of, places))
        self._draft.notes.append(
            NewNote(slug, fields.get("type", "fact"), description, text, fields.get("pin", False))
        )
        self._draft.take(receipts.NOTE, slug, places)

    def _list_what_is_left(self, parts: list[Part]) -> None:
        draft, left = self._draft, []
        seen, keys = draft.covered, Keys([*draft.earlier.used, *draft.changes.texts])
        for item, mark in marked(parts, draft):
            if name := draft.earlier.names.get(mark):
                draft.taken.append(Taken(item, (receipts.THREAD, name, mark)))
            elif item.doubt:
                continue
            else:
                draft.refused += [mark] * (mark not in draft.earlier.refused)
                left.append(item._replace(doubt="reads as open work"))
            seen.update(item.lines)
        for node in self._nodes:
            if marks.UNCHECKED.match(node.markdown) and node.lines.start not in seen:
                left.append(Item(node.text_in(self._source), node.lines, "is an unticked box"))
        draft.listed += [(item, keys.take(item.text, self._source.mark_of(item.lines))) for item in left]
