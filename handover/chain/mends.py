"""The commands that mend a chain's faults, fitted to where the fault was found."""

from handover.base.shell import at_top, chained, command, from_top
from handover.chain.ancestry import Version
from handover.chain.ledger import Ledger
from handover.chain.state import SnapshotKind

UNSHALLOW = "git fetch --unshallow"


def join(ledger: Ledger) -> str:
    return new(ledger) if ledger.handovers.draft else _recorded(ledger, "handover", "merge")


def new(ledger: Ledger, *flags: str) -> str:
    needs_join = len(ledger.handovers.heads_but_draft) > 1 and not ledger.config.joins_automatically
    if ledger.handovers.draft and not needs_join:  # `new` stages again a draft that was staged
        return command("handover", "new", *flags)
    return chained("handover merge" if needs_join else "", _recorded(ledger, "handover", "new", *flags))


def _recorded(ledger: Ledger, *words: str) -> str:
    if ledger.kind is SnapshotKind.REVISION:
        return command(*words, "--commit")
    staging = (
        command("git", "add", from_top(ledger.config.directory)) if ledger.kind is SnapshotKind.INDEX else ""
    )
    return chained(command(*words), staging)


def restore_handover(ledger: Ledger, version: Version) -> str:
    target = ledger.config.handover_path(version.path)
    return restore(ledger.kind, "a handover", version.commit.sha, version.path, target)


def restore(kind: SnapshotKind, what: str, sha: str, path: str, target: str) -> str:
    """Brings back a file that a commit held at `path`. Its folder may have changed since."""
    folder = command("mkdir", "-p", "--", target.rpartition("/")[0])
    renaming = at_top(folder, command("git", "mv", "--", path, target)) if target != path else ""
    checkout = command("git", "checkout", sha[:12], "--", from_top(path))
    return chained(checkout, renaming, commit(kind, f"restore {what}", target))


def commit(kind: SnapshotKind, act: str, path: str) -> str:
    """Empty unless the fault was found in a commit, which only another commit can mend."""
    message = ("-m", f"handover: {act}", "-m", "The chain needs it.", "-m", "Thread: none")
    return command("git", "commit", *message, "--", from_top(path)) if kind is SnapshotKind.REVISION else ""
