"""`handover import`."""

import os
from typing import Literal, NamedTuple

from handover import disk
from handover.author import record
from handover.author.changes import Changes
from handover.author.new import next_handover
from handover.base.errors import CannotJudge, Malformed
from handover.base.findings import Finding
from handover.base.results import Key, Nullable, TextOnly
from handover.base.text import decode
from handover.importer.earlier import Earlier
from handover.importer.parts import UNJUDGED
from handover.importer.plan import Ticks, plan
from handover.importer.sections import parts_of
from handover.importer.source import Source
from handover.operations.authoring import HandoverFile, as_file, writing


class Candidate(NamedTuple):
    """An item that is no thread yet. Its `key` is free."""

    line: int
    last_line: int
    key: Key
    text: str
    # Why it was not taken, in words for a reader.
    reason: str


class Section(NamedTuple):
    heading: str
    line: int
    taken: bool
    keys: list[Key]
    # Its doubtful items with no sign either way. They are many, so a reader is shown them as one.
    unjudged: TextOnly[tuple[Candidate, ...]] = ()


class ImportPlan(NamedTuple):
    """What `new --changes` takes."""

    title: str | None
    open: dict[str, str]
    notes: str


class Imported(NamedTuple):
    ok: Literal[True]
    sections: list[Section]
    doubtful: list[Candidate]
    remarks: list[str]
    findings: list[Finding]
    # These are None if there was nothing new to import.
    id: Nullable[str] = None
    path: Nullable[str] = None
    markdown: Nullable[str] = None
    # Only in a dry run.
    plan: ImportPlan | None = None
    file: TextOnly[HandoverFile | None] = None
    taken: TextOnly[tuple[Candidate, ...]] = ()


def import_file(
    path: str,
    sections: tuple[str, ...] = (),
    *,
    dry_run: bool = False,
    preview: bool = False,
    ticks: Ticks | None = None,
) -> Imported:
    """A `preview` only lists the items, for the user to tick."""
    try:
        source = Source(decode(disk.read_file(path)))
    except Malformed as fault:
        raise fault.in_file(path) from None
    parts = parts_of(source, path, sections, dry_run=dry_run)
    with writing() as reader:
        planned = plan(source, path, parts, Earlier(reader), ticks or {})
        new = [
            Candidate(item.lines.start + 1, source.last_line(item.lines), key, item.text, item.doubt or "")
            for item, key in planned.new
        ]
        unjudged = {
            item: one for (item, _), one in zip(planned.new, new, strict=True) if item.doubt == UNJUDGED
        }
        result = Imported(
            True,
            [
                Section(
                    part.heading,
                    part.line,
                    part.is_open or bool(keys),
                    keys,
                    tuple(unjudged[item] for item in part.items if item in unjudged),
                )
                for part, keys in planned.parts
            ],
            [candidate for candidate in new if candidate.reason],
            [],
            [],
            plan=_as_plan(planned.changes or Changes()) if dry_run else None,
            taken=tuple(candidate for candidate in new if not candidate.reason),
        )
        if planned.changes is None or preview:
            return result
        written = next_handover(reader, planned.changes)
        written.remarks += planned.remarks
        draft = os.path.join(reader.repository.top, written.path)
        if os.path.exists(draft) and os.path.samefile(path, draft):
            raise CannotJudge(f"{path} is the draft itself", "handover new --edit")
        if not written.holds_earlier_changes:
            written.settle = None  # the file keeps its own words, so to delete the draft undoes the import
        if not dry_run:
            record.save(reader, written)
            record.restage(reader, written)
        file = as_file(reader, written)
        return result._replace(
            remarks=written.remarks,
            findings=written.warnings,
            id=file.id,
            path=file.path,
            markdown=file.markdown,
            file=file,
        )


def _as_plan(changes: Changes) -> ImportPlan:
    threads = {key: text for key, (_, text) in changes.states.items()}
    return ImportPlan(changes.title, threads, "\n\n".join(changes.notes))
