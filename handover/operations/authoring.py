"""`handover new` and `handover merge`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Literal, NamedTuple

from handover.author import record
from handover.author.changes import Requested
from handover.author.join import join_heads
from handover.author.new import next_handover, upcoming_for_new
from handover.base.errors import CannotJudge, Refused
from handover.base.findings import ERROR, Finding, has_errors
from handover.base.results import Inline, TextOnly
from handover.chain.ledger import Ledger
from handover.chain.view import View
from handover.gate import verdict
from handover.gate.locating import located
from handover.git import recording
from handover.git.own_repository import SYNCED
from handover.git.repository import Whereabouts
from handover.importer import originals
from handover.logbook import taking_back
from handover.operations.screening import screen
from handover.snapshot import todos
from handover.snapshot.reader import Reader, open_project
from handover.stories.elsewhere import idle, look_elsewhere
from handover.system import locks, portable


class HandoverFile(NamedTuple):
    id: str
    path: str
    markdown: str
    # From the current folder.
    shown_path: TextOnly[str]


class Authored(NamedTuple):
    ok: Literal[True]
    # None where there was nothing to join, or unwritten changes were only discarded.
    file: Inline[HandoverFile | None]
    remarks: list[str]
    findings: list[Finding]
    place: Inline[Whereabouts]


def new(
    changes: Requested,
    *,
    edit: bool = False,
    commit: bool = False,
    dry_run: bool = False,
    from_todos: bool = False,
    discard: bool = False,
) -> Authored:
    changes = originals.settled(changes)
    with writing(commit=commit) as reader:
        is_alone = changes == Requested() and not (edit or commit or from_todos)
        commit = commit or reader.project.is_private
        if edit and not discard and (path := record.faulty_draft(reader)):
            record.open_editor(reader.repository, path)
            edit = False
        upcoming, drafts = upcoming_for_new(reader), []
        discarded: list[str] = []
        if discard:
            ended, discarded = taking_back.everything(reader, upcoming)
            drafts = upcoming.drafted_paths
            if is_alone:
                upcoming.book.append(ended)
                record.remove(reader.repository, drafts)
                return Authored(True, None, discarded, upcoming.warnings, reader.code.repository.whereabouts)
            upcoming = upcoming_for_new(reader, without=drafts, unrecorded=ended)
        elsewhere = cache(lambda: look_elsewhere(reader, upcoming, View(upcoming.written)))
        left = todos.read(reader.code.repository)
        if from_todos:
            # Those that the last run listed can still be had, as it said.
            changes = replace(changes, todos=list(left.waiting or left.handed_over))
        warnings = screen(reader, changes.every_text, carried=open_texts(upcoming.without_draft))
        written = next_handover(reader, upcoming, changes, lambda key: elsewhere().refuse_if_there(key))
        written.warnings += warnings
        if commit:
            record.require_not_ignored(reader, written)
        written.remarks[:0] = discarded
        written.obsolete += [path for path in drafts if path not in written.restored]
        if from_todos and not changes.todos:
            written.remarks.append("the agents' hooks have seen no unfinished todo in this work tree")
        elif left.waiting and not from_todos:
            written.remarks += [f"unfinished todo: {text}" for text in left.waiting]
            written.remarks.append("to open those todos as threads: handover new --from-todos")
        written.remarks += idle.remarks(idle.on_idle_branches(reader, elsewhere(), written.known))
        if not dry_run:
            with _remarks_kept(written):
                record.save(reader, written, edit=edit)
                findings = verdict.judge(reader, reader.as_written()) if edit else []
                if errors := [finding for finding in findings if finding.severity == ERROR]:
                    raise Refused(*errors)
                is_merged = commit and _conclude_merge(reader, written)
                if not is_merged:
                    _commit(reader, written) if commit else record.restage(reader, written)
            if reader.objects.commit(SYNCED):
                written.remarks.append("to send it to your other machines: handover sync")
            todos.record_handover(reader.code.repository, left)
            if is_merged:
                return _commit_after_the_merge(written)
        return _authored(reader, written)


def _conclude_merge(reader: Reader, written: record.NewHandover) -> bool:
    """Without the handover, which a rebase would drop with the merge. False if the merge needs it to pass."""
    from handover.gate.index import judge_index

    repository = reader.repository
    if not repository.has_state("MERGE_HEAD") or record.in_the_middle_of(reader):
        return False
    recording.unstage(repository, [written.path, *([written.join.path] if written.join else [])])
    if has_errors(judge_index(reader, [])):
        return False
    record.conclude_merge(reader, written)
    return True


def _commit_after_the_merge(earlier: record.NewHandover) -> Authored:
    """The draft is brought up to date first, so that its `base` is the merge."""
    with open_project() as reader, _remarks_kept(earlier):
        written = next_handover(reader, upcoming_for_new(reader), Requested())
        record.save(reader, written)
        _commit(reader, written)
        written.remarks = list(dict.fromkeys([*earlier.remarks, *written.remarks]))
        written.warnings = earlier.warnings
        return _authored(reader, written)


def merge(*, commit: bool = False, dry_run: bool = False) -> Authored:
    with writing(commit=commit) as reader:
        written, commit = join_heads(reader), commit or reader.project.is_private
        if written is None:
            return Authored(True, None, ["there is nothing to join"], [], reader.code.repository.whereabouts)
        if commit:
            record.require_not_ignored(reader, written)
        if not dry_run:
            record.save(reader, written)
            if commit:
                _commit(reader, written)
            elif reader.repository.has_state("MERGE_HEAD") or record.in_the_middle_of(reader):
                record.stage(reader.repository, written)
        return _authored(reader, written)


@contextmanager
def writing(*, commit: bool = False) -> Iterator[Reader]:
    """The state is read only once the lock is held, so that two runs see each other's changes."""
    with open_project() as reader:
        if commit and locks.is_held_by_a_parent(reader.repository.top):
            cause = "this was started by a hook of handover's own commit, so committing again would never end"
            raise CannotJudge(cause, "take --commit out of that hook")
        with locks.locked(reader.repository.top):
            try:
                yield reader
            except Refused as refusal:
                located(reader.repository, refusal.findings)
                raise


@contextmanager
def _remarks_kept(written: record.NewHandover) -> Iterator[None]:
    """Once the handover is on disk, a failure must tell them: they may hold the last copy of some words."""
    try:
        yield
    except (Refused, CannotJudge) as failure:
        last = failure.findings[-1] if isinstance(failure, Refused) else failure
        last.message = "\n".join([last.message, *written.remarks * written.is_saved])
        raise


def open_texts(ledger: Ledger) -> Iterator[str]:
    return (entry.text for entry in ledger.open.values())


def _commit(reader: Reader, written: record.NewHandover) -> None:
    from handover.gate.index import judge_index

    notes: list[str] = []
    if memory := reader.config.memory:
        from handover.notes.committing import changed_files

        notes, remarks = changed_files(reader, memory["directory"])
        written.remarks += remarks
    record.commit(reader, written, lambda paths: judge_index(reader, [], paths), notes)


def _authored(reader: Reader, written: record.NewHandover) -> Authored:
    file, place = as_file(reader, written), reader.code.repository.whereabouts
    return Authored(True, file, written.remarks, findings_after(reader, written), place)


def findings_after(reader: Reader, written: record.NewHandover) -> list[Finding]:
    """What the last commit had already is only a warning, as it will be at the next."""
    after = record.state_after(reader, written)
    return [*written.warnings, *verdict.judge(reader, after, earlier=lambda: reader.parents)]


def as_file(reader: Reader, written: record.NewHandover) -> HandoverFile:
    path = reader.repository.shown(written.path)
    shown = path if os.path.isabs(path) else portable.path_from(os.curdir, f"{reader.repository.top}/{path}")
    return HandoverFile(written.id, path, written.data.decode(), shown)
