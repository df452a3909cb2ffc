"""The next handover, or the draft brought up to date."""

import datetime
import os

from handover.agents.shared import sessions
from handover.author.changes import Changes
from handover.author.entries import NextEntries
from handover.author.join import disposable_joins, join_of
from handover.author.record import Written, uncommitted_paths
from handover.base import keys
from handover.base.errors import Refused
from handover.base.text import tidy
from handover.chain.ledger import Ledger
from handover.chain.rules.cautions import cautions
from handover.chain.rules.files import bad_handover, stray_entry
from handover.chain.rules.links import AUTOMATIC_JOINS, broken_link, two_heads
from handover.chain.rules.threads import outdated_entry
from handover.document.front_matter import FrontMatter
from handover.document.reading import Document
from handover.document.writing import write_document
from handover.snapshot import unwritten
from handover.snapshot.reader import Reader
from handover.snapshot.squash import squashed, squashed_summaries

_DEFAULT_TITLE = "Handover"


def next_handover(reader: Reader, changes: Changes) -> Written:
    snapshot = reader.work_tree(squashed(reader.repository.git_dir).keys)
    author = reader.repository.author_later()
    whole = Ledger(snapshot)
    handovers = whole.handovers
    draft = handovers.draft
    ledger = Ledger(snapshot.without(handovers.paths[draft])) if draft else whole
    if faults := [*bad_handover(whole), *broken_link(ledger)]:
        raise Refused(*faults)
    join = None
    obsolete: list[str] = []
    if ledger.config.joins_automatically:
        ledger, join, obsolete = _joined(reader, ledger)
    for fault in two_heads(ledger):
        fault.fix = "handover merge"
        fault.choices = (("join them", fault.fix), AUTOMATIC_JOINS)
        raise Refused(fault)
    now = datetime.datetime.now().astimezone()
    entries = NextEntries(ledger, squashed_summaries(reader.repository.git_dir))
    if draft:
        _keep_draft(reader, whole, ledger, handovers[draft], entries)
    entries.keep_unwritten(unwritten.read(reader.repository.top), reader.is_named_by_others)
    entries.apply(changes, f"{now:%Y-%m-%d}")
    front = FrontMatter(
        follows=tuple(ledger.heads),
        date=now.isoformat(timespec="seconds"),
        author=author()[0] or None,
        base=reader.parents[0] if reader.parents else None,
        session=sessions.current(reader.repository.git_dir)
        or (handovers[draft].front.session if draft else None),
        unknown=handovers[draft].front.unknown if draft else (),
    )
    title = tidy(changes.title or "") or (None if draft else _DEFAULT_TITLE)
    data = write_document(
        front,
        entries.entries,
        title=title,
        notes="\n\n".join(changes.notes),
        draft=reader.store.bytes_of(handovers.blob(draft)) if draft else b"",
        changed=entries.changed,
    )
    name = f"{now:%Y-%m-%d-%H%M}-{keys.slug(title or '', 40) or 'handover'}-{os.urandom(2).hex()}"
    warnings = [*entries.warnings, *stray_entry(whole), *outdated_entry(whole), *cautions(ledger)]
    path = handovers.paths[draft] if draft else f"{ledger.config.directory}/{now:%Y-%m}/{name}.md"
    remarks = [*(join.remarks if join else ()), *entries.remarks]
    known = ledger.known | {entry.key for entry in entries.entries}
    return Written(
        path, data, uncommitted_paths(ledger), remarks, warnings, join, obsolete, known, takes_unwritten=True
    )


def _joined(reader: Reader, ledger: Ledger) -> tuple[Ledger, Written | None, list[str]]:
    """The state with one head, the join that makes it so, and the uncommitted joins that are out of date."""
    obsolete: list[str] = []
    while paths := disposable_joins(reader, ledger):
        obsolete += paths
        ledger = Ledger(ledger.snapshot.without(*paths))
    if len(ledger.heads) < 2:
        return ledger, None, obsolete
    join = join_of(ledger)
    join.remarks.insert(0, f"joined {len(ledger.heads)} heads in {join.id}")
    joined = ledger.snapshot.with_handover(join.path, reader.store.hold(join.id, join.data))
    return Ledger(joined), join, [path for path in obsolete if path != join.path]


def _keep_draft(reader: Reader, whole: Ledger, ledger: Ledger, draft: Document, entries: NextEntries) -> None:
    followed = [whole.handovers[name] for name in draft.front.follows if name in whole.handovers.paths]
    before = followed[0].entries if followed else None if draft.front.follows else {}
    entries.keep_draft(
        draft.entries, before, lambda key: key in reader.named_by_others(draft.front.base, draft.front.time)
    )
    base = reader.objects.commit(draft.front.base) if ledger.closing and draft.front.base else None
    for key, request in ledger.closing.items() if base else ():
        is_open = key in draft.entries and draft.entries[key].is_open
        if base and is_open and reader.repository.is_ancestor(request.commit, base):
            entries.kept_open.add(key)
