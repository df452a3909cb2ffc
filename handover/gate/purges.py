"""Noticing that a purged term is back in the shared notes, as after a merge of an older branch.

A purge records its term nowhere, not even as a hash, against which a guess could be tried. So the term is
read from the purge's own commit each time, and is forgotten if that history is erased.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from handover.base.errors import Malformed
from handover.base.findings import OFF, WARNING, Finding
from handover.base.text import count, decode
from handover.chain.ledger import Ledger
from handover.git import files
from handover.snapshot.reader import Reader

# How the log tells of one.
PURGE_ACT = "purge a term"


def purged_terms(reader: Reader, ledger: Ledger) -> list[str]:
    terms = []
    for _, sha, (folder, written, _, logged) in ledger.note_steps:
        if folder and any(f": {PURGE_ACT}" in line for line in logged):
            from handover.chain.notes.purged_terms import terms_blanked

            parent = reader.objects.commit(f"{sha}^")
            held = files.in_commit(reader.repository, parent, folder)() if parent else {}
            before = _texts(reader, filter(None, (held.get(f"{folder}/{path}") for path in written)))
            after = _texts(reader, filter(None, written.values()))
            terms += terms_blanked("\n".join(before.values()), "\n".join(after.values()))
    return list(dict.fromkeys(terms))


def returned_terms(reader: Reader, ledger: Ledger) -> Iterator[Finding]:
    """The finding doesn't repeat the term."""
    notes, level = ledger.snapshot.notes, ledger.config.rules.get("purged-term", WARNING)
    if notes is None or level == OFF or not (terms := purged_terms(reader, ledger)):
        return
    from handover.chain.notes.purged_terms import pattern_of

    blobs = {path: blob for path, blob in sorted(notes.files.items()) if path.endswith(".md")}
    pattern, texts = pattern_of(*terms), _texts(reader, blobs.values())
    holders = [path for path, blob in blobs.items() if pattern.search(f"{path}\n{texts.get(blob, '')}")]
    if holders:
        cause = f"a purged term is back in {count(len(holders), 'file')}, perhaps from an older branch"
        fix = "handover note purge --again --yes  # then commit; without --yes, it only lists the places"
        yield Finding(
            "purged-term", cause, fix, severity=level, path=notes.folder, identity=frozenset(holders)
        )


def _texts(reader: Reader, blobs: Iterable[str]) -> dict[str, str]:
    """Of those that can be read."""
    wanted, texts = list(dict.fromkeys(blobs)), {}
    stored = {found.id: found.data for found in reader.objects.blobs([b for b in wanted if ":" not in b])}
    for blob in wanted:
        with suppress(Malformed, FileNotFoundError):
            texts[blob] = decode(stored[blob] if blob in stored else reader.store.bytes_of(blob))
    return texts
