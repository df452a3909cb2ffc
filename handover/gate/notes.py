"""The gates' rules for shared notes: none is deleted, and the log only grows."""

from collections.abc import Callable
from shlex import quote

from handover.base.config import Config
from handover.base.findings import Finding
from handover.chain import mends
from handover.chain.note_log import LOG, is_kept, log_lines, not_blanked, unaccounted
from handover.chain.state import Place
from handover.git import files, walk
from handover.snapshot.reader import Reader

# For each path within the store: a commit that held it, its path there, and its blob.
Held = dict[str, tuple[str, str, str]]


def judge_uncommitted(reader: Reader, config: Config, place: Place) -> list[Finding]:
    if config.memory is None or not reader.parents:
        return []
    past = _Past(reader, reader.parents)
    if len(reader.parents) > 1:
        sides = [_Past(reader, [parent]) for parent in reader.parents]
        # What one side of a merge had already lost is not this commit's doing.
        fork = _Past(reader, reader.repository.merge_bases(*reader.parents[:2]))
        past.held = {
            p: v for p, v in past.held.items() if p not in fork.held or all(p in s.held for s in sides)
        }
        past.logged -= fork.logged - past.shared_lines
    listing = files.in_index if place is Place.INDEX else files.on_disk
    return past.judge(
        config.memory["directory"], listing(reader.repository, config.memory["directory"]), committed=False
    )


def judge_committed(reader: Reader, config: Config, tip: str, earlier: list[str]) -> list[Finding]:
    """Against the `earlier` commits, and all between those and the tip."""
    if config.memory is None:
        return []
    folder = config.memory["directory"]
    past = _Past(reader, earlier)
    since_commit = reader.since_commit([tip], config)
    revisions = [tip, *(f"^{sha}" for sha in [*earlier, since_commit] if sha)]
    _, changes = walk.messages_and_changes(reader.repository, revisions, [folder, f"{folder}/{LOG}"], tuple)
    for sha, changed in reversed(changes.items()):
        past.add(sha, folder, {path: blob for path, blob in changed if blob})
    return past.judge(folder, files.in_commit(reader.repository, tip, folder), committed=True)


class _Past:
    def __init__(self, reader: Reader, shas: list[str]) -> None:
        self._reader = reader
        self.held: Held = {}
        self.logged: set[str] = set()
        # Each version of the log: its commit, its path, and the lines that it brought.
        self._logs: list[tuple[str, str, set[str]]] = []
        logs = []
        for sha in shas:
            if memory := reader.store.old_config(reader.store.config_blob(sha)).memory:
                found = files.in_commit(reader.repository, sha, memory["directory"])()
                self.add(sha, memory["directory"], found)
                logs.append(self._lines(found.get(f"{memory['directory']}/{LOG}")))
        self.shared_lines = set.intersection(*logs) if logs else set()

    def add(self, sha: str, folder: str, found: files.Files) -> None:
        for path, blob in found.items():
            inner = path.removeprefix(f"{folder}/")
            if is_kept(inner):
                self.held[inner] = (sha, path, blob)
            elif inner == LOG:
                lines = self._lines(blob)
                self._logs.append((sha, path, lines - self.logged))
                self.logged |= lines

    def _lines(self, blob: str | None) -> set[str]:
        return set(log_lines(self._reader.store.bytes_of(blob))) if blob and files.LINK not in blob else set()

    def judge(self, folder: str, listing: Callable[[], files.Files], *, committed: bool) -> list[Finding]:
        now = {path.removeprefix(f"{folder}/"): blob for path, blob in listing().items()}
        lines = self._lines(now.get(LOG))
        new_lines = lines - self.shared_lines
        blobs = {blob for path, blob in now.items() if is_kept(path)}
        gone = [path for path, (_, _, blob) in self.held.items() if path not in now and blob not in blobs]
        findings = []
        for inner in unaccounted(gone, now, new_lines):
            sha, path, _ = self.held[inner]
            restore = f"git checkout {sha[:12]} -- {mends.from_top(path)}"
            restore += f" && {mends.commit('restore a note', path)}" if committed else ""
            choices = (("restore it", restore), ("then, to retire it", f"handover note archive {inner[:-3]}"))
            cause = "this note is gone, and no archive, merge or purge accounts for it"
            findings.append(Finding("deleted-note", cause, restore, path=path, choices=choices))
        if missing := not_blanked(self.logged - lines, lines):
            findings.append(self._rewritten(missing, f"{folder}/{LOG}", committed))
        return findings

    def _rewritten(self, missing: set[str], log: str, committed: bool) -> Finding:
        sha, path = next((sha, path) for sha, path, lines in reversed(self._logs) if lines & missing)
        here, there = quote(log), quote(f"{sha[:12]}:{path}")
        lost = f"touch {here} && lost=$(git show {there} | grep -vxFf {here})"
        append = f"{lost} && printf '\\n%s\\n' \"$lost\" >> {here}"
        fix = mends.at_top(f"{append} && git add {here}")
        fix += f" && {mends.commit('restore the log', log)}" if committed else ""
        return Finding(
            "rewritten-log", f"the log only grows, and {len(missing)} of its lines are gone", fix, path=log
        )
