"""Handovers that a commit deleted, and that are back in the work tree or the index."""

from handover.base.config import handover_id
from handover.chain.ledger import Ledger
from handover.git import files
from handover.snapshot.reader import Reader


def ids_in(reader: Reader, sha: str) -> set[str]:
    """Those of the handovers that a commit holds."""
    config = reader.store.old_config(reader.store.config_blob(sha))
    listed = files.in_commit(reader.repository, sha, config.directory)()
    return set(map(handover_id, config.handovers_among(listed)))


def without_restored(reader: Reader, ledger: Ledger) -> Ledger:
    """They count as deleted until they are committed, or writing a draft twice would undo its reopenings."""
    handovers, snapshot = ledger.handovers, ledger.snapshot
    names = handovers.paths.keys() - {*handovers.uncommitted, *handovers.deleted}
    if names:
        for parent in reader.parents:
            names -= ids_in(reader, parent)
    if not names:
        return ledger
    whole = snapshot.in_full() if snapshot.in_full else snapshot
    left_out = whole.files.keys() - snapshot.files.keys()
    return Ledger(whole.without(*left_out, *(handovers.paths[name] for name in names)))
