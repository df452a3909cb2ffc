"""What a command adds to the logbook, once nothing can refuse it any more."""

from handover.document.reading import read_document
from handover.logbook import drafts
from handover.logbook.records import ChangeRecord, Record
from handover.logbook.upcoming import Upcoming, checksum_of
from handover.snapshot.reader import Reader


def record_changes(upcoming: Upcoming, typed: list[ChangeRecord], told: list[str]) -> None:
    """`told` are the remarks that the command prints, which `new` then need not repeat."""
    upcoming.book.append([*typed[:-1], typed[-1]._replace(told=tuple(map(checksum_of, told)))])


def record_handover(
    reader: Reader,
    upcoming: Upcoming,
    typed: list[ChangeRecord],
    told: list[str],
    path: str,
    data: bytes,
    edited: bytes,
) -> None:
    """`data` is what `new` wrote, and `edited` what the editor made of that."""
    branch, earlier = upcoming.branches.checked_out, [*upcoming.lost_drafts, *filter(None, [upcoming.record])]
    took = [*(one.id for one in upcoming.here), *upcoming.places.own_dismissals()]
    took += [name for one in earlier for name in (one.id, *one.took) if name in upcoming.book.live.written]
    written = drafts.new_record(branch, path, data, took, [one.change.key for one in upcoming.here])
    written = written._replace(
        told=tuple(map(checksum_of, told)), older=_committed_versions(reader, upcoming, data)
    )
    added: list[Record] = [*upcoming.unrecorded, *typed, written]
    if edited != data and not (document := read_document(edited)).faults:
        edits = drafts.read_back(upcoming.book, written, document, upcoming.without_draft, branch, None)
        edits = [upcoming.with_work(one) if isinstance(one, ChangeRecord) else one for one in edits]
        added += [*edits, drafts.with_edits(written, edits, branch, path, edited)]
    upcoming.book.append(added)


def _committed_versions(reader: Reader, upcoming: Upcoming, data: bytes) -> tuple[str, ...]:
    """The draft's commit may have been undone, and be on another branch still, or be brought back."""
    if not (record := upcoming.record):
        return ()
    undone = reader.objects.get(f"ORIG_HEAD:{record.path}")
    blobs = {*record.older, *upcoming.places.blobs_of(record), *([undone.id] if undone else [])}
    # Written again within the second, it may have the very same bytes.
    return tuple(blob for blob in blobs if not ((found := reader.objects.get(blob)) and found.data == data))
