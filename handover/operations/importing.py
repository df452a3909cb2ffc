"""`handover import`."""

import hashlib
import os
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from handover.author import record
from handover.author.changes import Requested
from handover.author.new import next_handover, upcoming_for_new
from handover.base import shell
from handover.base.errors import CannotJudge, Malformed
from handover.base.findings import Finding
from handover.base.json_input import JsonInput
from handover.base.keys import nearest
from handover.base.results import Key, Nullable, TextOnly
from handover.base.text import decode_exactly, safe
from handover.chain.ledger import Ledger
from handover.document.receipts import THREAD
from handover.gate import secrets
from handover.git import files
from handover.importer.draft import Draft
from handover.importer.earlier import Earlier
from handover.importer.items import items_under, take_items
from handover.importer.originals import settled
from handover.importer.outline import Node, outline
from handover.importer.pins import pin
from handover.importer.plan import EXAMPLE, Plan
from handover.importer.prose import with_prose
from handover.importer.sections import headings, named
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
    # All its lines, as in `3-4, 9`.
    ranges: TextOnly[str] = ""


class Section(NamedTuple):
    heading: str
    line: int
    taken: bool
    keys: list[Key]
    # How many items `--section` would take from it and its subsections, and how many of them are taken.
    items: int
    items_taken: int
    # How many headings it stands under.
    depth: TextOnly[int] = 0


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
    imported_before: TextOnly[int] = 0


def import_file(
    path: str,
    sections: tuple[str, ...] = (),
    *,
    plan: tuple[bytes, str] | None = None,
    pins: Sequence[str] = (),
    dry_run: bool = False,
) -> Imported:
    """`plan` is JSON, with its name for messages."""
    name = os.path.basename(path)
    source = _read(path)
    root = outline(source, source.root)
    root.words = name  # which is no Markdown
    chosen = _chosen(root, path, sections, pins, dry_run=dry_run)
    with writing() as reader:
        state = Ledger(reader.work_tree(squashed(reader.repository.git_dir).keys, whole=True))
        untouched = _untouched_draft(reader, state, source)
        replaced = untouched if plan else []
        draft = Draft(source, root, _earlier(reader, state, without=replaced))
        for heading in pins:
            pin(draft, heading)
        if plan:
            Plan(draft, JsonInput(*plan, EXAMPLE)).follow()
        else:
            take_items(draft, chosen)
        result = _listed(draft, chosen)
        changes = with_prose(draft, name)
        if dry_run:
            result = result._replace(plan=_as_plan(changes or Requested()))
        # What is taken now should leave the last import's prose, but unwritten changes may need that draft.
        if changes and untouched and not plan and not upcoming_for_new(reader).undrafted:
            redone = draft.redone(_earlier(reader, state, without=untouched))
            if redone:
                changes, replaced = with_prose(redone, name), untouched
        upcoming = upcoming_for_new(reader, without=replaced)
        warnings = _screened(reader, upcoming, draft, changes or Requested(), path)
        written = changes and next_handover(reader, upcoming, settled(changes))
        if written:
            _require_other_file(reader, written, path)
        remarks = [
            *(written.remarks if written else ()),
            *draft.remarks,
            *keep_notes(reader, draft.notes, name, dry_run=dry_run),
            *_advice(reader, path),
        ]
        if not written:
            return result._replace(remarks=remarks, findings=warnings)
        if not written.holds_earlier_changes:
            written.record = None  # the file keeps its own words, so to delete the draft undoes the import
            if untouched or not state.handovers.draft:
                written.path = f"{written.path.rpartition('-')[0]}{_seal(written.data, source)}"
        written.obsolete += [old for old in untouched if old != written.path]
        if replaced:
            remarks.append("this takes the place of the earlier import's draft")
        written.remarks = remarks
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
        source = Source(decode_exactly(disk.read_file(path)), os.path.basename(path))
    except Malformed as fault:
        raise fault.in_file(path) from None
    if not any(source.lines):
        raise CannotJudge(f"{path} is empty", "handover new")
    return source


def _chosen(
    root: Node, path: str, sections: Sequence[str], pins: Sequence[str], *, dry_run: bool
) -> set[Node]:
    """What `--section` names, or a refusal that lists what it could."""
    found = {name: named(root, name) for name in sections}
    missing = [name for name, nodes in found.items() if not nodes]
    if not missing:
        return {node for nodes in found.values() for node in nodes}
    known = [node.words for node in headings(root) if node.words]
    # As they are shown, since that is what will be pasted.
    mended = [nearest(name, map(safe, known)) if name in missing else name for name in found]
    flags = [f"--section={name}" for name in mended if name] + [f"--pin={name}" for name in pins]
    if dry_run or None in mended:
        flags.append("--dry-run")
    cause = f"{path} has no section `{missing[0]}`"
    if known:
        cause += ". Its headings are:" + "".join(f"\n  {heading}" for heading in known)
    raise CannotJudge(cause, shell.command("handover", "import", *flags, *shell.operands(path)))


def _earlier(reader: Reader, state: Ledger, without: list[str]) -> Earlier:
    return Earlier(reader.store, Ledger(state.snapshot.without(*without)))


def _screened(
    reader: Reader, upcoming: Upcoming, draft: Draft, changes: Requested, path: str
) -> list[Finding]:
    """A secret counts only in what is taken, and is named by its line in the file."""
    texts = [(note.type, f"{note.description}\n{note.text}") for note in draft.notes]
    shared = [*changes.every_text, *(text for kind, text in texts if kind != "user")]
    taken = "\n".join([*changes.every_text, *(text for _, text in texts)])
    numbered = [""] * draft.source.numbers[-1]
    for number, line in zip(draft.source.numbers, draft.source.lines, strict=True):
        if all(one.needle in taken for one in secrets.found_in(line)):
            numbered[number - 1] += f"{line} "
    findings = secrets.judge_texts(reader, ["\n".join(line.rstrip() for line in numbered)], path)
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


def _listed(draft: Draft, chosen: Collection[Node]) -> Imported:
    places: dict[str, list[range]] = {}
    for item, (lead, key, _) in draft.taken:
        if lead == THREAD:
            places.setdefault(key, []).append(item.lines)
    source = draft.source
    taken = [_candidate(source, places[key], key, text, "") for key, text in draft.changes.texts.items()]
    left = [_candidate(source, [item.lines], key, item.text, why) for item, key, why in draft.left]
    taken.sort(key=lambda one: one.line)
    known = len(places) - len(taken)
    return Imported(True, _sections(draft, chosen), left, [], [], taken=tuple(taken), imported_before=known)


def _candidate(source: Source, places: list[range], key: str, text: str, reason: str) -> Candidate:
    spans = [(source.numbers[lines[0]], source.numbers[lines[-1]]) for lines in map(source.trimmed, places)]
    ranges = ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in spans)
    return Candidate(*spans[0], key, text, reason, ranges)


def _sections(draft: Draft, chosen: Collection[Node]) -> list[Section]:
    """A key is listed by the innermost heading above its lines."""
    nodes, covered = headings(draft.root), draft.covered
    innermost = {line: node for node in nodes for line in node.lines}
    keys: dict[Node, list[str]] = {node: [] for node in nodes}
    for item, (lead, key, _) in sorted(draft.taken, key=lambda one: one.item.lines.start):
        if lead == THREAD and item.lines.start in innermost:
            keys[innermost[item.lines.start]].append(key)
    sections: list[Section] = []
    above: list[Node] = []
    for node in nodes:
        above = [outer for outer in above if node.lines.start in outer.lines]
        items = list(items_under(node, [node]))
        sections.append(
            Section(
                heading=node.words,
                line=draft.source.numbers[node.lines.start],
                taken=node in chosen or bool(keys[node]),
                keys=list(dict.fromkeys(keys[node])),
                items=len(items),
                items_taken=sum(item.lines.start in covered for item in items),
                depth=len(above),
            )
        )
        above.append(node)
    return sections


def _advice(reader: Reader, path: str) -> list[str]:
    repository, name = reader.code.repository, os.path.basename(path)
    own = portable.path_from(repository.top, path)
    if pointing := files.mentioning(repository, name, but=[own, *reader.config.folders]):
        return [f"these still point to {name}, where `handover boot` now tells more: {', '.join(pointing)}"]
    return []


def _as_plan(changes: Requested) -> ImportPlan:
    threads = changes.texts
    return ImportPlan(changes.title, threads, "\n\n".join(changes.notes))
