"""Open claims, each in a file of its own, which a merge takes as it is."""

import hashlib

from handover.base.errors import Malformed
from handover.base.text import decode, today
from handover.chain.notes.log import CLAIMS, claimed_note
from handover.notes.note import CLAIM, Claim, FieldValues, Note


def proposed(note: Note, by: str, change: FieldValues) -> Claim:
    """The open claim that says just this, or else a new one."""
    for claim in note.claims:
        if (claim.by, claim.change) == (by, change) and note.is_as_seen_by(claim):
            return claim
    # The id follows from all that the file holds, so two clones never write one file differently.
    facts = by, today(), note.fingerprint, change
    return Claim(hashlib.sha256(ascii(facts).encode()).hexdigest()[:6], *facts)


def path_of(note: Note, claim: Claim) -> str:
    return f"{CLAIMS}/{note.path.removesuffix('.md')}.claim-{claim.id}.md"


def note_or_claim(path: str, data: bytes) -> Note | Claim:
    """Raises Malformed."""
    if not claimed_note(path):
        return Note(path, data)
    text = decode(data)
    if not (found := CLAIM.search(text)):
        raise Malformed(1, "the claim's comment is missing", "restore it, or delete the claim")
    return Claim.read(found[1], text.count("\n", 0, found.start()) + 1)


def notes_with_claims(files: dict[str, Note | Claim]) -> list[Note]:
    for path, claim in files.items():
        if isinstance(claim, Claim) and isinstance(note := files.get(claimed_note(path) or ""), Note):
            note.claims.append(claim)
            note.claim_files[claim.id] = path
    return [note for note in files.values() if isinstance(note, Note)]
