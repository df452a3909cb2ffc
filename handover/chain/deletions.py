"""Which deleted handovers are still links of the chain, so that a revert needs no further commit."""

from collections.abc import Mapping

from handover.chain.ancestry import Ancestry, Version
from handover.chain.commit import Commit
from handover.chain.links import Chain
from handover.chain.state import Documents
from handover.chain.steps import changes_in
from handover.document.entry import Entry
from handover.document.reading import Document


def is_moved(document: Document, adder: Commit) -> bool:
    """Whether a rebase or a squash has put the handover on other commits than its writer had."""
    base = document.front.base
    return base is not None and not any(parent.startswith(base.lower()) for parent in adder.parents)


def deleted_links(
    gone: set[str], present: Mapping[str, Document], ancestry: Ancestry, documents: Documents
) -> dict[str, Version]:
    """The last version of each, unless later handovers have taken its place and none follows it.

    `present` has the handovers that are there, but for those behind a checkpoint.
    """
    last = {name: ancestry.versions[name][-1] for name in sorted(gone)}
    documents.prefetch(version.blob for version in last.values())
    every = {**present, **{name: documents[version.blob] for name, version in last.items()}}
    chain = Chain({name: document.front.follows for name, document in every.items()})

    def is_replaced(name: str) -> bool:
        document, after = every[name], ancestry.after[last[name].commit.sha]
        followed = [every[other] for other in document.front.follows if other in every]
        changed = {entry.key for _, entry in changes_in(document, followed)}
        later = [
            (other, is_moved(other, adder))
            for other_name, other in present.items()
            for adder in ancestry.adders(other_name)
            if after & ancestry.bit[adder.sha] and not (other.is_join or chain.leads_to(other_name, name))
        ]
        return bool(later) and all(
            any(_relists(other, entry, must_agree=moved and key in changed) for other, moved in later)
            for key, entry in document.entries.items()
        )

    wanted = [*present, *(name for name in last if not (every[name].faults or is_replaced(name)))]
    return {name: last[name] for name in chain.behind(wanted) if name in last}


def _relists(later: Document, entry: Entry, *, must_agree: bool) -> bool:
    """A moved handover may be from a branch that never had the entry, so its words must show that it did."""
    own = later.entries.get(entry.key)
    if own is None:
        return False
    return not (must_agree and own.is_open and entry.is_open) or own.carried().reads_as(entry.carried())
