"""A copy of what was typed into each draft, kept until a commit holds it: git deletes one on an abort.

The copies are in `.git`, or beside the unwritten changes where that is read-only.
"""

import os
import re
from typing import Any, NamedTuple

from handover.base.config import FORMAT, handover_id
from handover.chain.change import Change
from handover.chain.drafted import Unshown
from handover.chain.ledger import Ledger
from handover.document.entry import Entry
from handover.document.front_matter import FrontMatter
from handover.git import refs, walk
from handover.git.repository import Repository
from handover.snapshot import unwritten
from handover.system import disk, portable


class Copy(NamedTuple):
    path: str
    # By which the draft is known if it is renamed.
    front: FrontMatter
    title: str
    prose: str
    changes: list[Change]
    unshown: Unshown
    # The marks of the late edits and removed updates that it has weighed.
    heard: list[int]

    def name_in(self, ledger: Ledger) -> str | None:
        """Its id in the work tree, if it is there."""
        handovers, name = ledger.handovers, handover_id(self.path)
        if name in handovers.paths:
            return None if name in handovers.deleted_but_followed else name
        alike = (one for one in handovers.recent if handovers[one].front[:4] == self.front[:4])
        # One that was written in the same second ends in four random digits of its own.
        return next(
            (one for one in alike if one[-5:] == name[-5:] or not re.search("-[0-9a-f]{4}$", one)), None
        )

    def was_committed(self, repository: Repository) -> bool:
        """On any branch, or by this work tree on one that is gone. An aborted rebase doesn't count."""
        made = refs.made_here(repository, self.front.time or 0) or set()
        tips = ["--ignore-missing", "HEAD", "--branches", "--remotes", "--tags", *made]
        bound = [f"^{self.front.base}"] if self.front.base else []
        return bool(walk.ids_touching(repository, [*tips, *bound], self.path, merges=True, most=1))


def read(repository: Repository) -> list[Copy]:
    """Oldest first."""
    places = (os.path.join(repository.top, unwritten.DRAFTS_IN_WORK_TREE), _in_git(repository))
    path = next(filter(os.path.lexists, places), None)
    return unwritten.load(path, lambda stored: list(map(_copy, stored["drafts"]))) or [] if path else []


def _copy(row: dict[str, Any]) -> Copy:
    follows, date, author, base = row["front"]
    whole, met = row["unshown"]
    entries = {key: Entry(key, text, None, tuple(items)) for key, (_, text, _, items) in whole.items()}
    texts = (row["path"], row["title"], row["prose"], *met.values(), *(e.markdown for e in entries.values()))
    unwritten.require_texts(*texts)
    return Copy(**row)._replace(
        front=FrontMatter(tuple(follows), date, author, base),
        changes=list(map(unwritten.change_from, row["changes"])),
        unshown=Unshown(entries, met),
    )


def _row(copy: Copy) -> dict[str, object]:
    return copy._asdict() | {"front": copy.front[:4], "changes": list(map(unwritten.row_of, copy.changes))}


def write(repository: Repository, copies: list[Copy]) -> None:
    """The writer must hold the work tree's lock."""
    import json

    data, in_git = (
        json.dumps({"format": FORMAT, "drafts": list(map(_row, copies))}).encode(),
        _in_git(repository),
    )
    if (copies or os.path.lexists(in_git)) and disk.is_read_only(repository.git_dir):
        unwritten.write_ignored(repository.top, unwritten.DRAFTS_IN_WORK_TREE, data)
        return
    if copies:
        disk.write_file(in_git, data)
    elif os.path.lexists(in_git):
        portable.remove(in_git)
    unwritten.remove_ignored(repository.top, unwritten.DRAFTS_IN_WORK_TREE)


def forget(repository: Repository, committed: list[str]) -> None:
    if copies := read(repository):
        write(repository, [copy for copy in copies if copy.path not in committed])


def _in_git(repository: Repository) -> str:
    return os.path.join(repository.git_dir, unwritten.DRAFTS_IN_GIT)
