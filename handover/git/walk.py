"""Git's walks of history: commits' messages, and the files that they changed."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from handover.chain.commit import Commit
from handover.git import commit_text, process
from handover.git.files import blob_for
from handover.git.repository import Repository
from handover.message.reading import keys_named

# A path where a commit differs from all its parents, its blob there or None, and the parents' blobs.
FileChange = tuple[str, str | None, list[str]]
FileChanges = dict[str, list[FileChange]]

# Each --no- undoes a setting that a user may have.
_LOG = (
    *("log", "-z", "--format=%H%n%at%n%P%n%an%n%ae%n%B", "--encoding=UTF-8"),
    *("--no-show-signature", "--no-notes", "--no-color", "--no-decorate", "--no-mailmap"),
)
_CHANGES = ("--raw", "-c", "--root", "--no-renames", "--no-abbrev", "--no-relative")


def messages(repository: Repository, revisions: list[str]) -> list[Commit]:
    """In git's order: newest first, as far as the commits' clocks tell."""
    return _read([process.run(repository, *_LOG, *revisions, "--")])[0]


def children_first(repository: Repository, tips: Iterable[str]) -> Iterator[Commit]:
    """As git gives them, so that a search can stop early."""
    return _commits(process.stream(repository, *_LOG, "--date-order", *tips, "--"), {})


def messages_of(repository: Repository, shas: Iterable[str]) -> list[Commit]:
    return _read_named(repository, shas)[0]


def changes_of(repository: Repository, shas: Iterable[str]) -> FileChanges:
    return _read_named(repository, shas, *_CHANGES)[1]


def changing_only(repository: Repository, shas: set[str], fits: Callable[[str], bool]) -> set[str]:
    """Those of the commits that changed no path but ones that fit."""
    changes = changes_of(repository, shas)
    return {sha for sha in shas if all(fits(path) for path, *_ in changes.get(sha, ()))}


def messages_and_changes(
    repository: Repository, revisions: list[str], paths: list[str]
) -> tuple[list[Commit], FileChanges]:
    """One walk for both, since inflating the commits is most of git's cost."""
    commits, changes = start(repository, revisions, paths)
    return list(commits), changes


def start(
    repository: Repository, revisions: list[str], paths: list[str]
) -> tuple[Iterator[Commit], FileChanges]:
    """The commits as git gives them. The changes are whole only once the last commit has been taken."""
    # `log.follow` would take hold with one path, and there are always two.
    chunks = process.stream(
        repository, *_LOG, *_CHANGES, "--full-history", "--sparse", *revisions, "--", *paths
    )
    changes: FileChanges = {}
    return _commits(chunks, changes), changes


def of_many(
    repository: Repository, revisions: list[str], paths: list[str], most: int = -1, *, after: int = 0
) -> tuple[list[Commit], FileChanges]:
    """For more revisions than a command line holds, of which some may be missing. Children come first."""
    options = ["--full-history", "--sparse", "--date-order", "--ignore-missing", f"--max-count={most}"]
    if after > 0:
        options.append(f"--max-age={after}")
    feed = "".join(f"{revision}\n" for revision in revisions).encode()
    return _read([process.run(repository, *_LOG, *_CHANGES, *options, "--stdin", "--", *paths, feed=feed)])


def commit_times(repository: Repository, shas: Iterable[str]) -> dict[str, int]:
    feed = "".join(f"{sha}\n" for sha in shas).encode()
    words = ("rev-list", "--timestamp", "--no-walk", "--ignore-missing", "--stdin")
    rows = process.run(repository, *words, feed=feed) if feed else b""
    return {sha: int(time) for time, sha in map(str.split, rows.decode().splitlines())}


def ids(repository: Repository, revisions: list[str]) -> list[str]:
    return process.text(repository, "rev-list", *revisions, "--").split()


def ids_touching(
    repository: Repository, revisions: list[str], path: str, *, merges: bool, most: int = -1
) -> list[str]:
    """The commits that changed something at or under a path, newest first."""
    options = ["--full-history", f"--max-count={most}", *([] if merges else ["--no-merges"])]
    return process.text(repository, "rev-list", *options, *revisions, "--", path).split()


def ids_mentioning(repository: Repository, text: str, folders: list[str]) -> set[str]:
    """The commits, on any ref, with the text in their message or in a change to these folders."""
    searches = (["-S", text, "--all", "--", *folders], ["--fixed-strings", f"--grep={text}", "--all"])
    log = ("log", "--no-show-signature", "--format=%H", "-i")
    return {sha for words in searches for sha in process.text(repository, *log, *words).split()}


def unpushed(repository: Repository, revisions: list[str]) -> set[str]:
    return set(ids(repository, [*revisions, "--not", "--remotes"]))


def last_before(repository: Repository, tip: str, seconds: int) -> str | None:
    """Of `tip` and its first parents, the latest that was committed before that time."""
    words = ("rev-list", "--first-parent", "-1", f"--before=@{seconds - 1} +0000", tip, "--")
    return process.text(repository, *words) or None


def with_thread_lines(repository: Repository, revisions: list[str]) -> list[Commit]:
    return messages(
        repository, ["--regexp-ignore-case", "--extended-regexp", "--grep=^ *(closes-)?thread:", *revisions]
    )


def _read_named(
    repository: Repository, shas: Iterable[str], *options: str
) -> tuple[list[Commit], FileChanges]:
    feed = "".join(f"{sha}\n" for sha in shas).encode()
    return _read(
        [
            process.run(
                repository, *_LOG, *options, "--no-walk=unsorted", "--ignore-missing", "--stdin", feed=feed
            )
        ]
        if feed
        else []
    )


def _read(chunks: Iterable[bytes]) -> tuple[list[Commit], FileChanges]:
    changes: FileChanges = {}
    return list(_commits(chunks, changes)), changes


def _commits(chunks: Iterable[bytes], changes: FileChanges) -> Iterator[Commit]:
    sha = ""
    fields = chain.from_iterable(_fields_by_chunk(chunks))
    for field in fields:
        if field[:1] not in ":\n":
            if not field.isascii():
                field = commit_text.decoded(field.encode(errors="surrogateescape"))
            sha, time, parents, author, email, message = field.split("\n", 5)
            seconds = int(time) if time.isdigit() and len(time) < 12 else 0
            yield Commit(sha, parents.split(), seconds, author, email, message, keys_named(message))
        elif words := field.split():
            # One colon, mode and blob for each parent; then this commit's mode and blob.
            count = field.count(":")
            before = [blob for blob in words[count + 1 : 2 * count + 1] if blob.strip("0")]
            change = (next(fields), blob_for(words[count], words[2 * count + 1]), before)
            changes.setdefault(sha, []).append(change)


def _fields_by_chunk(chunks: Iterable[bytes]) -> Iterator[list[str]]:
    rest = b""
    for chunk in chunks:
        whole, _, rest = (rest + chunk).rpartition(b"\0")
        yield whole.decode(errors="surrogateescape").split("\0")
