"""What the gates compare a state with."""

from collections.abc import Iterable, Iterator

from handover.base.config import CONFIG_FILE
from handover.base.findings import Finding
from handover.chain.ledger import Ledger
from handover.snapshot.reader import Reader


def ledgers_at(reader: Reader, shas: Iterable[str]) -> Iterator[Ledger]:
    """The state at each of these earlier commits that has a configuration."""
    for sha in dict.fromkeys(shas):
        if blob := reader.store.config_blob(sha):
            yield Ledger(reader.revision(sha, reader.store.old_config(blob)))


def config_removed(restore: str) -> Finding:
    choices = (("restore it", restore), ("to stop using handover", "handover uninstall"))
    cause = "the configuration has been removed, which turns every gate off"
    return Finding("config-removed", cause, restore, path=CONFIG_FILE, choices=choices)
