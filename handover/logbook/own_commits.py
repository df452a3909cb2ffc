"""The user's own commits in a private project, which each handover records as its session's."""

from itertools import takewhile

from handover.base.secrets import masked
from handover.base.text import one_line
from handover.chain.commit import Commit
from handover.chain.handovers import Handovers
from handover.document.session_work import RecordedCommit, SessionWork
from handover.git import refs, walk
from handover.logbook.book import Logbook
from handover.snapshot.reader import Reader
from handover.system import local_state

# In the records' git directory: when the project became private on this machine.
STARTED = "started"
# A commit that changes more, such as a reformatting, says nothing of what a thread is about.
_MOST_FILES = 200


def not_recorded(reader: Reader, book: Logbook, handovers: Handovers) -> list[Commit]:
    """Those made in this worktree since its last handover, oldest first. A rebase makes none anew."""
    code = reader.code.repository
    since = book.live.last_written.get(book.worktree) or local_state.recall(
        reader.repository.git_dir, STARTED
    )
    made = refs.made_here(code, since or 0)
    if made == set() or not reader.code.parents:
        return []
    # The user may have left their branch. With no reflog, only the address tells whose a commit is.
    revisions = ["--branches"] if made else ["--fixed-strings", f"--author=<{code.author()[1]}>"]
    options = ["--no-merges", "--date-order", "--reverse", f"--max-age={since or 0}"]
    commits = walk.messages(code, [*options, "HEAD", *revisions])
    recorded = {one.sha for work in recorded_since(handovers, since or 0) for one in work.commits}
    own = (commit for commit in commits if made is None or commit.sha in made)
    return [commit for commit in own if commit.time >= (since or 0) and commit.sha not in recorded]


def recorded_since(handovers: Handovers, seconds: int) -> list[SessionWork]:
    fronts = (handovers[name].front for name in reversed(handovers.chain.order))
    return [
        work for front in takewhile(lambda one: (one.time or 0) >= seconds, fronts) if (work := front.work)
    ]


def session_work(
    code: Reader, branch: str | None, commits: list[Commit], drafted: SessionWork | None
) -> SessionWork:
    """`drafted` is what the draft records already."""
    changes = walk.changes_of(code.repository, (commit.sha for commit in commits)).values()
    files = {path for changed in changes if len(changed) <= _MOST_FILES for path, *_ in changed}
    new = [RecordedCommit(one.sha, one.time, one_line(masked(one.subject), 200)) for one in commits]
    before = drafted or SessionWork("")
    return SessionWork(branch or "", (*before.commits, *new), tuple(sorted(files.union(before.files))))
