"""`handover sync`."""

import hashlib
import os
from functools import partial
from typing import Literal, NamedTuple

from handover.base import keys
from handover.base.errors import CannotJudge
from handover.base.findings import Finding
from handover.base.text import count
from handover.gate.index import judge_index
from handover.gate.locating import located
from handover.git import clones, own_repository, syncing
from handover.git.repository import Repository
from handover.git.urls import plain_url, without_passwords
from handover.logbook.upcoming import current
from handover.notes.notebook import Notebook
from handover.operations import authoring
from handover.operations.conflicts import resolved
from handover.operations.screening import unless_refused
from handover.snapshot.project import Project, find_project
from handover.snapshot.reader import Reader
from handover.snapshot.restored import ids_in
from handover.system import portable
from handover.system.locks import locked
from handover.system.progress import progress

# Each further one is for a push that another machine's overtook.
_MOST_PUSHES = 5


class Synced(NamedTuple):
    ok: Literal[True]
    # Without any user's name or password.
    url: str
    branch: str
    # How many handovers came from the remote, and how many went there.
    received: int
    sent: int
    remarks: list[str]


@progress("syncing")
def sync(url: str | None = None) -> Synced:
    """Other commands wait only while it merges, and never for the network."""
    project = find_project()
    if not project.is_private:
        cause = "`sync` is for a private project. Any other's handovers go wherever its commits do"
        raise CannotJudge(cause, "git push" if project.is_set_up else "handover init --private")
    records = project.records
    project.require_writable()
    with locked(os.path.join(records.git_dir, "refs")):  # one sync at a time
        with own_repository.taken_over(records):
            remote, before = syncing.Remote(records), _ids_at(project, "HEAD")
        remarks: list[str] = []
        theirs = _first_fetch(project, remote, url, remarks)
        for _ in range(_MOST_PUSHES):
            with own_repository.taken_over(records):
                head = _take_in(project, theirs, remarks)
            if head == theirs or not (complaint := remote.push(head)):
                break
            theirs, tried = remote.fetch(), theirs
            if theirs == tried:
                raise _not_pushed(remote, f"it refused the push:\n{complaint}")
        else:
            raise _not_pushed(remote, "another machine kept pushing first")
    there = _ids_at(project, theirs) if theirs else set()
    sent, shown = _ids_at(project, head) - there, without_passwords(remote.url or "")
    return Synced(
        True, shown, remote.branch or "", len(there - before), len(sent), [*remarks, *_left_here(project)]
    )


def _first_fetch(
    project: Project, remote: syncing.Remote, given: str | None, remarks: list[str]
) -> str | None:
    """A URL that can't be reached doesn't replace the one that was remembered."""
    earlier = remote.url
    if not (url := given or earlier):
        mend = "handover sync URL  # an empty, private repository of your own, for all your projects"
        raise CannotJudge("no remote is known for this project yet", mend)
    _require_not_the_projects(project, url)
    url = os.path.abspath(url) if os.path.exists(url) else url
    branch = _branch_for(project.code, remote.branch)
    if remote.branch not in (None, branch):
        remarks.append("origin has changed. Your other machines get these handovers once theirs is the same")
    remote.remember(url, branch)
    try:
        return remote.fetch()
    except CannotJudge:
        remote.remember(earlier or url, branch)
        raise


def _require_not_the_projects(project: Project, url: str) -> None:
    code = project.code

    def plain(one: str) -> str:
        return plain_url(os.path.abspath(one) if os.path.exists(one) else one, code.common_dir).lower()

    meant = {plain(url), plain(syncing.rewritten_url(code, url))}
    places = [("", code.top, code.common_dir)]
    for git_dir in project.clones:
        places += [(name, own, git_dir) for name, own in [*clones.remotes(git_dir), ("", git_dir)]]
    for name, own, git_dir in places:
        if url == name or plain_url(own, git_dir).lower() in meant:
            what = f"this project's own remote `{name}`" if name else "this project's own repository"
            mend = "handover sync URL  # an empty, private repository of your own"
            unless_refused(
                [Finding("own-remote", f"that is {what}, so others would see your private handovers", mend)]
            )


def _branch_for(code: Repository, earlier: str | None) -> str:
    """The same on every machine. The digest tells apart names that differ only in their punctuation."""
    origin = plain_url(clones.origin_url(code.common_dir), code.common_dir).lower()
    if origin:
        digest = hashlib.sha256(portable.encoded(origin)).hexdigest()[:8]
        return f"{keys.slug(origin[-80:], 80) or 'origin'}-{digest}"
    if earlier:  # history may have been rewritten since
        return earlier
    if root := clones.first_commit(code.common_dir):
        return f"commit-{root[:16]}"
    raise CannotJudge(
        "with no origin and no commit, no other machine could identify this project", "git commit"
    )


def _commit_changes(project: Project) -> None:
    """To the notes and the configuration."""
    with Reader(project) as reader:
        if reader.config.memory:
            with (book := Notebook(reader)).writing():
                book.done(book.shared)  # a merge may have doubled lines of the index
        if syncing.stage_changes(reader.repository, list(reader.config.folders[1:])):
            unless_refused(located(reader.repository, judge_index(reader, [])))
            syncing.commit_staged(reader.repository, "handover: keep the notes and settings")


def _take_in(project: Project, theirs: str | None, remarks: list[str]) -> str:
    """Returns the commit that has both machines' records, with one head."""
    _commit_changes(project)
    with Reader(project) as reader:
        [ours] = reader.parents
        both = syncing.merged(reader.repository, ours, theirs or ours, partial(resolved, reader, remarks))
    if both != ours:
        own_repository.move_to(project.records, both)
        _commit_changes(project)
    if (joined := authoring.merge()).file:
        remarks += joined.remarks
    with Reader(project) as reader:
        return reader.parents[0]


def _ids_at(project: Project, revision: str) -> set[str]:
    with Reader(project) as reader:
        return ids_in(reader, reader.resolve(revision))


def _not_pushed(remote: syncing.Remote, why: str) -> CannotJudge:
    cause = f"this machine has all that {without_passwords(remote.url or '')} has, but {why}"
    if "hash algorithm" in why:
        anew = "git init --bare --object-format=sha1 ~/handovers.git && handover sync ~/handovers.git"
        return CannotJudge(cause, f"{anew}  # or any other empty SHA-1 repository")
    return CannotJudge(cause, "handover sync  # once that is mended; nothing is lost")


def _left_here(project: Project) -> list[str]:
    with Reader(project) as reader:
        view = current(reader)
    left = ["a draft"] if view.handovers.draft else []
    if view.unwritten_times:
        left.append(count(len(view.unwritten_times), "unwritten change"))
    return (
        [f"not synced: {' and '.join(left)}. To send that too: handover new && handover sync"] if left else []
    )
