"""The next handover, or the draft brought up to date."""

import datetime
import os
from collections.abc import Callable, Sequence
from functools import partial

from handover.agents.shared import sessions
from handover.author.changes import Requested
from handover.author.editor import Editor
from handover.author.entries import NextEntries
from handover.author.join import disposed_of, join_of
from handover.author.record import NewHandover, uncommitted_paths
from handover.author.refusals import require_sound
from handover.base import keys
from handover.base.config import handover_id
from handover.base.errors import Refused
from handover.base.formatting import reads_alike
from handover.base.text import tidy
from handover.chain.applying import Applied
from handover.chain.ledger import Ledger
from handover.chain.rules.links import two_heads
from handover.document.front_matter import FrontMatter
from handover.document.prose import DEFAULT_TITLE
from handover.document.reading import Document
from handover.document.writing import write_document
from handover.logbook.recording import record_handover
from handover.logbook.records import Record
from handover.logbook.upcoming import Upcoming, gone, has_words
from handover.snapshot.disposable import without_disposable_joins
from handover.snapshot.reader import Reader
from handover.snapshot.squash import squashed, squashed_summaries


def upcoming_for_new(
    reader: Reader, *, without: Sequence[str] = (), unrecorded: Sequence[Record] = ()
) -> Upcoming:
    """`without` has drafts to disregard."""

    def read() -> Ledger:
        state = reader.work_tree(squashed(reader.repository.git_dir).keys)
        return Ledger(state.without(*without) if without else state)

    return Upcoming(reader, read, unrecorded, stale_keys=True)


def next_handover(
    reader: Reader,
    upcoming: Upcoming,
    changes: Requested,
    refuse_if_elsewhere: Callable[[str], None] = lambda _: None,
) -> NewHandover:
    git_dir, with_draft, draft = reader.repository.git_dir, upcoming.written, upcoming.draft
    author = reader.code.repository.author_later()
    ledger, join, obsolete = _with_one_head(reader, with_draft, upcoming.without_draft)
    now = datetime.datetime.now().astimezone()
    applied = upcoming.applied(ledger, squashed_summaries(git_dir))
    editor = Editor(upcoming, applied, next(iter(reader.parents), None), refuse_if_elsewhere)
    holds_earlier_changes = bool(upcoming.record or upcoming.undrafted or upcoming.lost_drafts)
    entries = NextEntries(applied, editor, changes, upcoming.lost_trailers.pending)
    handovers, lost = with_draft.handovers, upcoming.lost_drafts
    front = FrontMatter(
        follows=tuple(ledger.heads),
        date=now.isoformat(timespec="seconds"),
        author=author()[0] or None,
        base=reader.parents[0] if reader.parents else None,
        session=sessions.current(reader.code.repository.git_dir)
        or (handovers[draft].front.session if draft else None),
        unknown=handovers[draft].front.unknown if draft else (),
    )
    if (commits := upcoming.commits_to_record) is not None:
        from handover.logbook.own_commits import session_work

        work = session_work(reader.code, upcoming.branches.checked_out, commits, front.work)
        front = front._replace(unknown=work.put_in(front.unknown))
    title, about_titles = _title(changes, handovers[draft].title if draft else None, upcoming)
    data = write_document(
        front,
        entries.entries,
        title=title,
        notes="\n\n".join(filter(None, [*(copy.prose for copy in lost), *changes.notes])),
        draft=reader.store.bytes_of(handovers.blob(draft)) if draft else b"",
        changed=entries.changed,
    )
    path = handovers.paths[draft] if draft else _unused_path(with_draft, now, title)
    untold = [
        remark for remark in upcoming.unshown_remarks(applied) if remark not in editor.superseded_remarks
    ]
    untold += _withdrawn(handovers[draft] if draft else None, applied, untold)
    restored = _restored(reader, ledger, with_draft)
    return NewHandover(
        path,
        data,
        with_draft,
        [*uncommitted_paths(ledger), *(_home_of(name, with_draft) for name in ledger.handovers.deleted)],
        remarks=[
            *(
                f"restored {handover_id(path)}, which was deleted but is part of the chain"
                for path in restored
            ),
            *(gone(one) for one in lost if has_words(one)),
            *(join.remarks if join else ()),
            *entries.remarks,
            *untold,
            *about_titles,
        ],
        warnings=[*editor.warnings, *upcoming.warnings],
        join=join,
        restored=restored,
        obsolete=obsolete,
        known=applied.known,
        holds_earlier_changes=holds_earlier_changes or bool(upcoming.has_orphans and editor.remarks),
        record=partial(record_handover, reader, upcoming, editor.typed, list(applied.remarks)),
    )


def _restored(reader: Reader, ledger: Ledger, with_draft: Ledger) -> dict[str, bytes]:
    """By its path, each deleted handover that is not back yet."""
    return {
        _home_of(name, with_draft): reader.store.bytes_of(version.blob)
        for name, version in ledger.handovers.deleted.items()
        if with_draft.handovers.paths.get(name) not in with_draft.snapshot.files
    }


def _home_of(name: str, with_draft: Ledger) -> str:
    return with_draft.config.handover_path(with_draft.handovers.paths.get(name, f"{name}.md"))


def _withdrawn(draft: Document | None, applied: Applied, told: list[str]) -> list[str]:
    """A remark on each closing that the draft had, and that no longer holds here."""
    if draft is None:
        return []
    found = []
    for key, closing in draft.entries.items():
        now, start = applied.entry_of(key), f" the closing of `{key}` "
        is_open_again = not closing.is_open and (now is None or now.is_open)
        if is_open_again and not any(start in remark for remark in (*told, *applied.remarks)):
            found.append(f"withdrew{start}({closing.told}): the work that closed it is not on this branch")
    return found


def _unused_path(ledger: Ledger, now: datetime.datetime, title: str | None) -> str:
    """Only chance tells apart two of one title in one minute, so it may take another draw."""
    stem = f"{now:%Y-%m-%d-%H%M}-{keys.slug(title or '', 40) or 'handover'}"
    while True:
        name = f"{stem}-{os.urandom(2).hex()}"
        if name not in ledger.handovers.paths and name not in ledger.ancestry.versions:
            return f"{ledger.config.directory}/{now:%Y-%m}/{name}.md"


def _with_one_head(
    reader: Reader, with_draft: Ledger, ledger: Ledger
) -> tuple[Ledger, NewHandover | None, list[str]]:
    """The state to follow, the join that makes it so, and the uncommitted joins that are out of date."""
    ledger = without_disposable_joins(reader.store, ledger, even_unbroken=ledger.config.joins_automatically)
    obsolete = disposed_of(with_draft, ledger)
    require_sound(with_draft, ledger)
    if len(ledger.heads) < 2:
        return ledger, None, obsolete
    for fault in () if ledger.config.joins_automatically else two_heads(ledger):
        fault.mend = "handover merge"
        raise Refused(fault)
    join = join_of(ledger)
    join.remarks.insert(0, f"joined {len(ledger.heads)} heads in {join.id}")
    joined = ledger.snapshot.with_handover(join.path, reader.store.hold(join.id, join.data))
    return Ledger(joined), join, [path for path in obsolete if path != join.path]


def _title(changes: Requested, drafted: str | None, upcoming: Upcoming) -> tuple[str | None, list[str]]:
    """None to leave the draft's own; and a remark on each title that gives way."""
    earlier = [*(copy.title for copy in upcoming.lost_drafts), drafted]
    given = map(tidy, [*changes.unused_titles, changes.title or ""])
    titles = [*(one for one in earlier if one and one != DEFAULT_TITLE), *filter(None, given)]
    title = titles[-1] if titles else DEFAULT_TITLE
    remarks = [f"replaced the title: {old}" for old in titles[:-1] if not reads_alike(old, title)]
    if drafted is not None and (title == drafted or not titles):
        return None, remarks
    return title, remarks
