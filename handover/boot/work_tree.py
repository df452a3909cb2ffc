"""Where the last session left the work tree."""

from collections.abc import Callable
from typing import NamedTuple

from handover.base.errors import CannotJudge
from handover.base.text import count, one_line
from handover.boot.section import Section, name, record, section
from handover.chain.view import View
from handover.git import work_tree
from handover.snapshot.reader import Reader


class Listing(NamedTuple):
    # The tool's own words.
    summary: str
    items: list[str]


class WorkTree(NamedTuple):
    branch: str
    listings: list[Listing]
    # None where git could not say.
    uncommitted: list[str] | None


def start_looking(reader: Reader) -> Callable[[View], WorkTree | None]:
    """Git looks at the files beside the caller's work."""
    if not reader.repository.has_work_tree:
        return lambda _: None
    status = work_tree.status(reader.repository)

    def finish(view: View) -> WorkTree:
        found = None
        try:
            found = status()
            branch, listings = _from_git(reader, found)
        except CannotJudge as error:  # the threads are still worth having
            branch, listings = one_line(error.message, 200), []
        return WorkTree(branch, [*listings, *_unwritten(view)], list(found.files) if found else None)

    return finish


def work_tree_section(tree: WorkTree | None, detail: int, most: int) -> Section:
    """`detail` is 0 for nothing, 1 for the branch, and 2 for the lists too, with `most` items of each."""
    if tree is None:
        return Section()
    lines = record(tree.branch) if detail else []
    if detail < 2:
        return section("Work tree", lines, "the work tree's state (`git status`)")
    for summary, items in tree.listings:
        more = [f"and {len(items) - most} more"] if len(items) > most > 0 else []
        lines += [summary + (":" if items and most else "."), *record(*items[:most]), *more]
    return section("Work tree", lines)


def _from_git(reader: Reader, status: work_tree.Status) -> tuple[str, list[Listing]]:
    stashes = work_tree.stashes(reader.repository) if status.stashes else list
    branch, listings = _branch(reader, status), []
    if operation := work_tree.operation(reader.repository, reader.objects):
        listings.append(Listing(f"`git {operation}` is in progress; `git status` says how to go on", []))
    files = [f"{condition}: {name(path)}" for path, condition in status.files.items()]
    summary = f"{count(len(files), 'uncommitted file')} (`git status`)" if files else "No file is uncommitted"
    listings.append(Listing(summary, files))
    if stashed := [one_line(stash, 160) for stash in stashes()]:
        listings.append(
            Listing(f"{len(stashed)} stash{'es' * (len(stashed) > 1)} (`git stash list`)", stashed)
        )
    return branch, listings


def _branch(reader: Reader, status: work_tree.Status) -> str:
    repository = reader.repository
    branch = status.branch or work_tree.start_of_rebase_or_bisect(repository.git_dir)[0]
    distances = [status.upstream] if status.upstream else []
    default = reader.default_branch
    if branch != default.name and reader.parents:
        for _, shown, tip in default.everywhere[:1]:
            if not (status.upstream and status.upstream.branch == shown):
                distances.append(work_tree.distance(repository, shown, tip))
    place = f"On branch {branch}" if branch else f"On no branch, at {''.join(reader.parents[:1])[:7]}"
    return "; ".join([place, *map(_apart, distances)])


def _apart(distance: work_tree.Distance) -> str:
    sides = {"ahead of": distance.ahead, "behind": distance.behind}
    apart = " and ".join(f"{count(commits, 'commit')} {side}" for side, commits in sides.items() if commits)
    return f"{apart or 'level with'} {distance.branch}"


def _unwritten(view: View) -> list[Listing]:
    if not view.unwritten_times:
        return []
    changes = count(len(view.unwritten_times), "unwritten change")
    closed = [f"closes `{key}`: {entry.text}" for key, entry in view.unwritten.items() if not entry.is_open]
    changed = [f"changes `{key}`" for key, entry in view.unwritten.items() if entry.is_open]
    items = [one_line(item, 200) for item in (*view.unwritten_remarks, *closed, *changed)]
    return [Listing(f"{changes} to threads, for the next `handover new`", items)]
