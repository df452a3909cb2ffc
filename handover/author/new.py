"""The next handover, or the draft brought up to date."""

import datetime
import os
from functools import cache

from handover.agents.shared import sessions
from handover.author.changes import Changes
from handover.author.entries import NextEntries
from handover.author.record import Written, uncommitted_paths
from handover.base import keys
from handover.base.errors import Refused
from handover.base.text import tidy
from handover.chain.commit import Commit
from handover.chain.ledger import Ledger
from handover.chain.rules.cautions import cautions
from handover.chain.rules.files import bad_handover, stray_entry
from handover.chain.rules.links import broken_link, two_heads
from handover.document.front_matter import FrontMatter
from handover.document.reading import Document
from handover.document.writing import write_document
from handover.git import refs, walk
from handover.snapshot.reader import Reader
from handover.snapshot.squash import squashed_keys, squashed_subjects

_DEFAULT_TITLE = "Handover"


def next_handover(reader: Reader, changes: Changes) -> Written:
    snapshot = reader.work_tree(squashed_keys(reader.repository.git_dir))
    whole = Ledger(snapshot)
    handovers = whole.handovers
    draft = handovers.draft
    ledger = Ledger(snapshot.without(handovers.paths[draft])) if draft else whole
    if faults := [*bad_handover(whole), *broken_link(ledger)]:
        raise Refused(*faults)
    for fault in two_heads(ledger):
        fault.fix = "handover merge"
        raise Refused(fault)

    now = datetime.datetime.now().astimezone()
    entries = NextEntries(ledger, squashed_subjects(reader.repository.git_dir))
    if draft:
        _keep_draft(reader, ledger, handovers[draft], entries)
    entries.apply(changes, f"{now:%Y-%m-%d}")
    front = FrontMatter(
        follows=tuple(ledger.heads),
        date=now.isoformat(timespec="seconds"),
        author=reader.repository.author()[0] or None,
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
    )
    name = f"{now:%Y-%m-%d-%H%M}-{keys.slug(title or '', 40) or 'handover'}-{os.urandom(2).hex()}"
    warnings = [*stray_entry(whole), *cautions(ledger)]
    path = handovers.paths[draft] if draft else f"{ledger.config.directory}/{now:%Y-%m}/{name}.md"
    return Written(path, data, uncommitted_paths(ledger), entries.remarks, warnings)


def _keep_draft(reader: Reader, ledger: Ledger, draft: Document, entries: NextEntries) -> None:
    followed = [ledger.handovers[name] for name in draft.front.follows if name in ledger.handovers.paths]

    @cache
    def named_since() -> set[str]:
        return {key for commit in _arrived_since(reader, draft) for key in commit.keys}

    before = followed[0].entries if followed else None if draft.front.follows else {}
    entries.keep_draft(draft.entries, before, lambda key: key in named_since())


def _arrived_since(reader: Reader, draft: Document) -> list[Commit]:
    """Someone else's commits that the draft's writer had not seen."""
    repository = reader.repository
    base = reader.objects.commit(draft.front.base) if draft.front.base else None
    if base and reader.parents:
        unseen = walk.messages(repository, [*reader.parents, f"^{base}"])
    elif written := draft.front.time:
        unseen = [commit for commit in reader.work_tree(whole=True).commits[:-1] if commit.time > written]
    else:
        return []
    # Agents in several worktrees share one address, so the reflog tells this one's commits from theirs.
    own, email = refs.made_here(repository), repository.author()[1].lower()
    return [c for c in unseen if c.email.lower() != email or (own is not None and c.sha not in own)]
