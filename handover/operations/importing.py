"""`handover import`."""

import os
from typing import Literal, NamedTuple

from handover import disk
from handover.author import record
from handover.author.new import next_handover
from handover.base.errors import CannotJudge, Malformed
from handover.base.findings import Finding
from handover.base.results import Key, Nullable, TextOnly
from handover.base.text import decode
from handover.importer.earlier import Earlier
from handover.importer.plan import parts_of, plan
from handover.importer.source import Source
from handover.operations.authoring import HandoverFile, as_file, writing


class Section(NamedTuple):
    heading: str
    line: int
    taken: bool
    keys: list[Key]


class Imported(NamedTuple):
    ok: Literal[True]
    sections: list[Section]
    remarks: list[str]
    findings: list[Finding]
    # These are None if there was nothing new to import.
    id: Nullable[str] = None
    path: Nullable[str] = None
    markdown: Nullable[str] = None
    file: TextOnly[HandoverFile | None] = None
    new_threads: TextOnly[int] = 0


def import_file(path: str, sections: tuple[str, ...] = (), *, dry_run: bool = False) -> Imported:
    try:
        source = Source(decode(disk.read_file(path)))
    except Malformed as fault:
        raise fault.in_file(path) from None
    parts = parts_of(source, path, sections)
    with writing() as reader:
        planned = plan(source, path, parts, Earlier(reader))
        found = [Section(part.heading, part.line, part.taken, keys) for part, keys in planned.parts]
        if planned.changes is None:
            return Imported(True, found, [], [])
        written = next_handover(reader, planned.changes)
        written.remarks += planned.remarks
        draft = os.path.join(reader.repository.top, written.path)
        if os.path.exists(draft) and os.path.samefile(path, draft):
            raise CannotJudge(f"{path} is the draft itself", "handover new --edit")
        if not dry_run:
            record.save(reader, written)
            record.restage(reader, written)
        file, added = as_file(reader, written), len(planned.changes.states)
        return Imported(
            True, found, written.remarks, written.warnings, file.id, file.path, file.markdown, file, added
        )
