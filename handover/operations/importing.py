"""`handover import`."""

import hashlib
import os
from collections.abc import Sequence
from typing import Literal, NamedTuple

from handover.author import record
from handover.author.changes import Requested
from handover.author.new import next_handover, upcoming_for_new
from handover.base import shell
from handover.base.errors import CannotJudge, Malformed
from handover.base.findings import Finding
from handover.base.json_input import JsonInput
from handover.base.results import Key, Nullable, TextOnly
from handover.base.text import decode
from handover.chain.ledger import Ledger
from handover.gate import secrets
from handover.git import files
from handover.importer import receipts, rules
from handover.importer.choice import choose
from handover.importer.draft import Draft
from handover.importer.earlier import Earlier
from handover.importer.guess import Ticks, guess
from handover.importer.parts import UNJUDGED, Item, Part
from handover.importer.plan import EXAMPLE, Plan
from handover.importer.sections import parts_of
from handover.importer.source import Source
from handover.logbook.upcoming import Upcoming
from handover.operations.authoring import HandoverFile, as_file, findings_after, open_texts, writing
from handover.operations.notes.importing import keep_notes
from handover.operations.screening import private_text, unless_refused
from handover.snapshot.reader import Reader
from handover.snapshot.squash import squashed
from handover.system import disk, portable


class Candidate(NamedTuple):
    """An item that is no thread yet. Its `key` is free."""

    line: int
    last_line: int
    key: Key
    text: str
    # Why it was not taken, in words for a reader.
    reason: str
    # Every range that a plan gave it, as in `3-4, 9`.
    ranges: TextOnly[str] = ""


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
    plan: tuple[bytes, str] | None = None,
    pins: Sequence[str] = (),
    dry_run: bool = False,
    preview: bool = False,
    ticks: Ticks | None = None,
) -> Imported:
    """`plan` is JSON, with its name for messages. A `preview` only lists the items, for the user to tick."""
    source = _read(path)
    if (plan or pins) and not sections:
        parts = choose(source, os.path.basename(path), ())
    else:
        parts = parts_of(source, path, sections, dry_run=dry_run)
    with writing() as reader:
        state = Ledger(reader.work_tree(squashed(reader.repository.git_dir).keys, whole=True))
        untouched = _untouched_draft(reader, state, source)
        replaced = untouched if plan else []
        draft = Draft(source, Earlier(reader.store, Ledger(state.snapshot.without(*replaced))))
        for heading in pins:
            rules.pin(draft, heading)
        Plan(draft, JsonInput(*plan, EXAMPLE)).follow(parts) if plan else guess(draft, parts, ticks or {})
        changes = draft.finished(path)
        result = _listed(draft, parts)._replace(plan=_as_plan(changes or Requested()) if dry_run else None)
        if preview:
            return result
        upcoming = upcoming_for_new(reader, without=replaced)
        warnings = _screened(reader, upcoming, draft, changes or Requested(), path)
        written = changes and next_handover(reader, upcoming, receipts.settled(changes))
        if written:
            _require_other_file(reader, written, path)
        remarks = [
            *(written.remarks if written else ()),
            *draft.remarks,
            *keep_notes(reader, draft.notes, os.path.basename(path), dry_run=dry_run),
            *_advice(reader, draft, path),
        ]
        if not written:
            return result._replace(remarks=remarks, findings=warnings)
        if not written.holds_earlier_changes:
            written.record = None  # the file keeps its own words, so to delete the draft undoes the import
            if untouched or not state.handovers.draft:
                written.path = f"{written.path.rpartition('-')[0]}{_seal(written.data, source)}"
        written.obsolete += [old for old in untouched if old != written.path]
        written.remarks = [*remarks, *["this takes the place of the earlier import's draft"] * bool(replaced)]
        if not dry_run:
            record.save(reader, written)
            record.restage(reader, written)
        file = as_file(reader, written)
        return result._replace(
            remarks=written.remarks,
            findings=[*warnings, *findings_after(reader, written)],
            id=file.id,
            path=file.path,
            markdown=file.markdown,
            file=file,
        )


def _read(path: str) -> Source:
    try:
        source = Source(decode(disk.read_file(path)))
    except Malformed as fault:
        raise fault.in_file(path) from None
    if not any(source.lines):
        raise CannotJudge(f"{path} is empty", "handover new")
    return source


def _screened(
    reader: Reader, upcoming: Upcoming, draft: Draft, changes: Requested, path: str
) -> list[Finding]:
    """A secret counts only in what is taken, and is named by its line in the file."""
    texts = [(note.type, f"{note.description}\n{note.text}") for note in draft.notes]
    shared = [*changes.every_text, *(text for kind, text in texts if kind != "user")]
    taken = "\n".join([*changes.every_text, *(text for _, text in texts)])
    lines = (
        line if all(one.needle in taken for one in secrets.found_in(line)) else ""
        for line in draft.source.lines
    )
    findings = secrets.judge_texts(reader, ["\n".join(lines)], path)
    return unless_refused([*findings, *private_text(reader, shared, open_texts(upcoming.without_draft))])


def _require_other_file(reader: Reader, written: record.NewHandover, path: str) -> None:
    draft = os.path.join(reader.repository.top, written.path)
    if os.path.exists(draft) and os.path.samefile(path, draft):
        raise CannotJudge(f"{path} is the draft itself", "handover new --edit")


def _seal(data: bytes, source: Source) -> str:
    """Ends the name of a draft that holds nothing but imports of this file, so that any edit shows."""
    return f"-{hashlib.sha256(data + ''.join(source.lines).encode()).hexdigest()[:8]}.md"


def _untouched_draft(reader: Reader, state: Ledger, source: Source) -> list[str]:
    handovers = state.handovers
    return [
        handovers.paths[name]
        for name in filter(None, [handovers.draft])
        if not handovers[name].faults
        and handovers.paths[name].endswith(_seal(reader.store.bytes_of(handovers.blob(name)), source))
    ]


def _listed(draft: Draft, parts: list[Part]) -> Imported:
    ranges: dict[str, list[str]] = {}
    for item, (lead, key, _) in draft.taken:
        if lead == receipts.THREAD and not item.text:
            ranges.setdefault(key, []).append(
                "-".join(map(str, sorted({item.lines.start + 1, item.lines.stop})))
            )

    def candidate(item: Item, key: str) -> Candidate:
        return Candidate(
            item.lines.start + 1,
            draft.source.last_line(item.lines),
            key,
            item.text,
            item.doubt or "",
            ", ".join(ranges.get(key, ())),
        )

    new = {item: candidate(item, key) for item, key in draft.listed}
    every = sorted((candidate(*pair) for pair in draft.listed), key=lambda one: one.line)
    sections = [
        Section(
            part.heading,
            part.line,
            part.is_open or bool(keys),
            keys,
            tuple(new[item] for item in part.items if item.doubt == UNJUDGED and item in new),
        )
        for part, keys in draft.keys_by_part(parts).items()
    ]
    doubtful, taken = [one for one in every if one.reason], tuple(one for one in every if not one.reason)
    return Imported(True, sections, doubtful, [], [], taken=taken)


def _advice(reader: Reader, draft: Draft, path: str) -> list[str]:
    repository, name = reader.code.repository, os.path.basename(path)
    advice = [
        f'"{heading}" reads as standing rules, and prose gives way at the next handover. To keep it in every '
        f"boot load: {shell.command('handover', 'import', f'--pin={heading}', *shell.operands(path))}"
        for heading in rules.unpinned(draft)
    ]
    own = portable.path_from(repository.top, path)
    if pointing := files.mentioning(repository, name, but=[own, *reader.config.folders]):
        advice.append(
            f"these still point to {name}, where `handover boot` now tells more: {', '.join(pointing)}"
        )
    return advice


def _as_plan(changes: Requested) -> ImportPlan:
    threads = changes.texts
    return ImportPlan(changes.title, threads, "\n\n".join(changes.notes))
