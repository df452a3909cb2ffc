"""`handover changes`."""

from handover.base import shell
from handover.base.errors import CannotJudge
from handover.base.text import is_date
from handover.branches import forks
from handover.gate.ranges import commits_in, history_is_cut
from handover.logbook.upcoming import current
from handover.snapshot.reader import open_project
from handover.stories import span
from handover.stories.comparison import Comparison, compare


def changes(revisions: str | None = None, *, since: str | None = None) -> Comparison:
    """`revisions` is A..B. Without B, it ends at the work tree, with the unwritten changes applied."""
    if since is not None and not is_date(since):
        raise CannotJudge(
            f"`{since}` is not a real date as YYYY-MM-DD", "handover changes --since 2027-01-31"
        )
    if revisions and "..." in revisions:
        mend = shell.command("handover", "changes", *shell.operands(revisions.replace("...", "..")))
        raise CannotJudge(f"`{revisions}` has two tips", mend)
    first, _, last = (revisions or "").partition("..")
    with open_project() as reader:
        if revisions:
            reader.project.require_ordinary("a range of commits")
        tips = [reader.resolve(last)] if last else reader.parents
        after = reader.view_at(tips[0]) if last else current(reader)
        if after is None:
            raise CannotJudge(f"`{last}` is from before handover was set up here", "name a later commit")
        named = reader.resolve(first or "HEAD") if revisions else None
        dated = span.last_before(reader, tips[0], since) if since and tips else None
        # From where they forked, so that what only A holds is not taken for undone.
        forked = forks.fork_of(reader, named, tips[0]) if named and tips else None
        start = (
            forks.latest(reader, [forked, dated]) if revisions or since else span.usual_start(reader, after)
        )
        if start is None and after.written.is_cut:
            raise history_is_cut()
        exclusions = [f"^{sha}" for sha in (start, named) if sha]
        commits = {c.sha: c for tip in tips for c in commits_in(reader, tip, exclusions, after.config)}
        return compare(reader, reader.view_at(start), after, list(commits.values()))
