"""Putting a handover on disk, in the index and in a commit."""

import os
from codecs import BOM_UTF8
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from handover.base.config import CONFIG_FILE, handover_id
from handover.base.errors import CannotJudge, ReadOnly, Refused
from handover.base.findings import ERROR, Finding
from handover.chain.ledger import Ledger
from handover.document.reading import read_document
from handover.git import files, ignoring, recording, work_tree
from handover.git.repository import Repository
from handover.snapshot.project import way_to_private
from handover.snapshot.reader import Reader
from handover.system import disk, portable

_IGNORE = b"""\
# Each handover repeats the open threads, so ripgrep and its kin leave them out. Use `handover search`.
*.md
"""


@dataclass(eq=False, repr=False)
class NewHandover:
    """A handover that is ready to be saved."""

    path: str
    data: bytes
    # The work tree as it was read.
    state: Ledger
    # The paths of other uncommitted handovers, without which this one can't be committed.
    needs: list[str]
    remarks: list[str]
    warnings: list[Finding] = field(default_factory=list)
    # The join that it follows, if that is yet to be written, and the paths of those that this replaces.
    join: "NewHandover | None" = None
    obsolete: list[str] = field(default_factory=list)
    # The deleted handovers that it brings back, by path.
    restored: dict[str, bytes] = field(default_factory=dict)
    # The keys once it is written.
    known: set[str] = field(default_factory=set)
    # Whether any unwritten change went into it.
    holds_earlier_changes: bool = False
    # Puts it in the logbook, given its path, its bytes as they were written, and as the editor left them.
    record: Callable[[str, bytes, bytes], None] | None = None
    is_saved: bool = False

    @property
    def id(self) -> str:
        return handover_id(self.path)

    @property
    def files(self) -> dict[str, bytes]:
        """All that it writes, each after those that it follows."""
        return self.restored | {one.path: one.data for one in (self.join, self) if one}


def state_after(reader: Reader, written: NewHandover) -> Ledger:
    """Worked out, since a dry run writes nothing, and reading history again would take longer."""
    snapshot = written.state.snapshot.without(*written.obsolete, *written.files)
    for path, data in written.files.items():
        snapshot = snapshot.with_handover(path, reader.store.hold(handover_id(path), data))
    return Ledger(snapshot)


def uncommitted_paths(ledger: Ledger) -> list[str]:
    return [ledger.handovers.paths[name] for name in ledger.handovers.uncommitted]


def save(reader: Reader, written: NewHandover, *, edit: bool = False) -> None:
    """In this order, so that a kill neither loses a change nor leaves a handover without its join."""
    repository, parts = reader.repository, written.files
    reader.project.require_writable()
    before = {path: disk.read_if_there(disk.inside(repository.top, path)) for path in parts}
    _put(repository, parts)
    is_edited = not edit or _run_editor(repository, written.path, before)
    if edit:
        written.data = disk.read_file(os.path.join(repository.top, written.path))
    try:
        if written.record:
            written.record(written.path, parts[written.path], written.data)
    except OSError:
        if not edit:  # what was typed in the editor is nowhere else
            _put(repository, dict(reversed(list(before.items()))))
        raise
    written.is_saved = True
    remove(repository, written.obsolete)
    if not is_edited:
        raise _editor_failed(written.path)


def remove(repository: Repository, paths: list[str]) -> None:
    """Uncommitted handovers, from the index too."""
    for path in paths:
        _put(repository, {path: None})
        if files.is_tracked(repository, path):
            recording.stage(repository, [path])


def _put(repository: Repository, contents: Mapping[str, bytes | None]) -> None:
    for path, data in contents.items():
        place = disk.inside(repository.top, path)
        if data is not None:
            disk.write_file(place, data, scratch=repository.git_dir)
        elif os.path.lexists(place):
            portable.remove(place)


def restage(reader: Reader, written: NewHandover) -> None:
    """A staged draft is staged again, so that a refused commit can simply be retried."""
    if files.is_tracked(reader.repository, written.path):
        try:
            stage(reader.repository, written)
        except CannotJudge:
            written.remarks.append("the index still has the earlier draft: stage this one with git add")


def faulty_draft(reader: Reader) -> str | None:
    """The path of a draft that can't be updated until it is edited."""
    handovers = Ledger(reader.work_tree()).handovers
    return handovers.paths[handovers.draft] if handovers.draft and handovers[handovers.draft].faults else None


def open_editor(repository: Repository, path: str) -> None:
    if not _run_editor(repository, path, {path: disk.read_file(os.path.join(repository.top, path))}):
        raise _editor_failed(path)


def _run_editor(repository: Repository, path: str, before: Mapping[str, bytes | None]) -> bool:
    """Returns whether it succeeded. As in git, to empty the file is to give up: `before` is then put back."""
    is_edited = recording.edit(repository, path)
    if not (disk.read_if_there(os.path.join(repository.top, path)) or b"").removeprefix(BOM_UTF8).strip():
        _put(repository, dict(reversed(list(before.items()))))
        cause = "the editor left the file empty, so nothing has changed"
        raise Refused(Finding("bad-handover", cause, "handover new --edit", path=path))
    return is_edited


def _editor_failed(path: str) -> CannotJudge:
    return CannotJudge(f"the editor failed; the draft is kept in {path}", "handover new --edit")


def stage(repository: Repository, written: NewHandover) -> None:
    paths = [path for path in (written.path, *written.needs) if not ignoring.hides(repository, path)]
    if paths:
        recording.stage(repository, paths)


def require_not_ignored(reader: Reader, written: NewHandover) -> None:
    """Whoever ignores or excludes a file doesn't want it in a commit."""
    config = [] if reader.config_is_committed() else [CONFIG_FILE]
    for path in (written.path, *written.needs, *config):
        if rule := ignoring.hides(reader.repository, path):
            cause = f"git ignores this file, by {rule.file}:{rule.line}, so nothing was written or committed"
            if path == written.path and not ignoring.rule_against(
                reader.repository, f"{os.path.dirname(path)}/a.md"
            ):
                mend = "handover new -m 'A title that the rule does not match' --commit"
                raise Refused(Finding("ignored-file", cause, mend, path=path))
            finding = Finding("ignored-file", cause, f"delete line {rule.line} of {rule.file}", path=path)
            if command := way_to_private(reader.repository):
                finding.labelled_mends = (
                    ("to commit handovers", finding.mend),
                    ("to keep them out of this repository", command),
                )
            else:
                finding.message += f". `init --private` is only for a project with no {CONFIG_FILE}"
            raise Refused(finding)


def commit(
    reader: Reader,
    written: NewHandover,
    judge: Callable[[list[str] | None], list[Finding]],
    notes: list[str],
) -> None:
    """`judge` gives the findings for a commit of these staged paths, or of all. Git's hooks may be off.

    `notes` has the paths of the notes that go with the handover.
    """
    repository = reader.repository
    if disk.is_read_only(repository.common_dir):
        cause = f"the handover is written to {written.path}, but not committed: .git can't be written"
        raise ReadOnly(cause, repository.common_dir)
    if notes and not _are_notes_on_in_head(reader):
        notes = [*notes, CONFIG_FILE]
    paths = [written.path, *written.needs, *notes, *_hidden_from_search(reader)]
    if reader.project.is_private:  # its user makes no commits there, so edits by hand go along
        paths = list(dict.fromkeys([*paths, *files.uncommitted(repository, reader.config.directory)]))
    recording.stage(repository, paths)
    if operation := in_the_middle_of(reader):
        written.remarks.append(f"staged, not committed: finish the {operation} to commit it")
        return
    merging = repository.has_state("MERGE_HEAD")
    # A handover is nothing without its configuration, so the first one takes that along.
    if not (merging or reader.config_is_committed()):
        recording.stage(repository, [CONFIG_FILE])
        paths.append(CONFIG_FILE)
    if errors := [finding for finding in judge(None if merging else paths) if finding.severity == ERROR]:
        cause = "the handover is written and staged, but its commit would break the rules above"
        raise Refused(
            *errors,
            Finding(
                "commit-failed",
                cause,
                "mend that, then: git commit --no-edit"
                if merging
                else "mend that, then: handover new --commit",
                path=written.path,
            ),
        )
    text = _message(written, reader.config.subject_max)
    done = recording.conclude_merge(repository) if merging else recording.commit(repository, text, paths)
    if not done.ok:
        cause = f"the handover is written and staged, but git did not commit it:\n{done.said}"
        raise Refused(Finding("commit-failed", cause, "mend that, then: git commit", path=written.path))
    written.remarks += [done.said] if done.said else []


def _hidden_from_search(reader: Reader) -> list[str]:
    """The path of a new `.ignore`. Only a commit gets one, since an untracked copy would stop a pull."""
    repository, path = reader.repository, f"{reader.config.directory}/.ignore"
    if (reader.parents and reader.objects.get(f"{reader.parents[0]}:{path}")) or ignoring.hides(
        repository, path
    ):
        return []
    if not os.path.lexists(disk.inside(repository.top, path)):
        _put(repository, {path: _IGNORE})
    return [path]


def conclude_merge(reader: Reader, written: NewHandover) -> None:
    done = recording.conclude_merge(reader.repository)
    if not done.ok:
        cause = f"the handover is written, but git did not conclude the merge:\n{done.said}"
        raise Refused(
            Finding("commit-failed", cause, "mend that, then: handover new --commit", path=written.path)
        )
    written.remarks += [done.said] if done.said else []


def _are_notes_on_in_head(reader: Reader) -> bool:
    committed = reader.config_at(reader.parents[0]) if reader.parents else None
    return bool(committed and committed.memory)


def in_the_middle_of(reader: Reader) -> str | None:
    """An operation whose own commit is to take the handover. A merge is not: `commit` concludes that."""
    operation = (
        "squash"
        if reader.repository.has_state("SQUASH_MSG")
        else work_tree.operation(reader.repository, reader.objects)
    )
    return None if operation in ("merge", "bisect") else operation


def _message(written: NewHandover, subject_max: int) -> str:
    document = read_document(written.data)
    closed = sum(not entry.is_open for entry in document.entries.values())
    subject = f"handover: {document.title or 'hand over'}"[: max(subject_max, 11)].rstrip()
    body = f"Hands over with {len(document.entries) - closed} open and {closed} closed, in\n{written.id}."
    return f"{subject}\n\n{body}\n\nThread: none\n"
