"""Private notes' text and likely secrets in the shared store. A finding never repeats what it found."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate

from handover.base.errors import CannotJudge
from handover.base.findings import OFF, Finding
from handover.chain.notes.log import JOURNAL
from handover.gate import secrets
from handover.notes import journal
from handover.notes.commands import note_command
from handover.notes.note import TEMPLATES
from handover.notes.notebook import Notebook, private_store
from handover.notes.store import NoteStore
from handover.search.scripts import pieces_in
from handover.snapshot.reader import Reader

# This many words in a row are taken for a copy.
_RUN = 6
# A shorter passage must be copied whole, and have this many words and bytes.
_FEWEST_WORDS = 3
_FEWEST_BYTES = 16


def leaks(book: Notebook) -> Iterator[Finding]:
    runs = _private_runs(book.private)
    for path, text in book.shared.texts().items():
        shown = book.shared.shown(path)
        for found in secrets.found_in(text):
            if (level := secrets.level_of(found, book.reader.config)) != OFF:
                cause, mend = (
                    "this looks like a secret",
                    "revoke it, then: handover note purge 'THE SECRET' --yes",
                )
                yield Finding(secrets.RULE, cause, mend, severity=level, path=shown, line=found.line)
        for slug in sorted({runs[run] for run in _runs_copied(text, runs)}):
            mend = "handover note purge 'THE TEXT'  # which also takes it out of the private note"
            yield Finding("private-text", f"it has text from the private note `{slug}`", mend, path=shown)


def repeated_notes(reader: Reader, texts: list[str], carried: Iterable[str]) -> list[Finding]:
    """A refusal for each private note that these texts repeat, beyond what the carried ones do."""
    try:
        store = private_store(reader.code.repository)
        runs = _private_runs(store)
    except CannotJudge:  # there is no private folder to be had, so nothing can come from it
        return []
    copied = {run for text in texts for run in _runs_copied(text, runs)}
    if copied:
        copied.difference_update(*(_runs_copied(text, runs) for text in carried))
    findings, shareable = [], {note.slug for note in store.notes()} if copied else set()
    for slug, run in sorted({runs[run]: run for run in sorted(copied)}.items()):
        cause = f"`{' '.join(run)}` repeats the private `{slug}`, and a commit would publish it for good"
        finding = Finding("private-text", cause, "say it in other words, or leave it out")
        if slug in shareable:
            sharing = note_command("update", slug, options=["--shared", "--yes"])
            finding.labelled_mends = (("to keep it private", finding.mend), ("to publish the note", sharing))
        findings.append(finding)
    return findings


def _runs_copied(text: str, runs: dict[tuple[str, ...], str]) -> set[tuple[str, ...]]:
    words = tuple(piece for piece, _ in _pieces(text)) if runs else ()
    lengths = {len(run) for run in runs}
    return runs.keys() & (words[start : start + length] for length in lengths for start in range(len(words)))


def line_numbers(text: str, matches: Iterable[re.Match[str]]) -> Iterator[int]:
    """Where each match starts, in one pass over the text."""
    line, counted = 1, 0
    for match in matches:
        line += text.count("\n", counted, match.start())
        counted = match.start()
        yield line


def _private_runs(store: NoteStore) -> dict[tuple[str, ...], str]:
    labels = re.compile(
        "|".join(re.escape(label) for label in re.findall(r"\*\*.+?\*\*", "".join(TEMPLATES.values())))
    )
    runs: dict[tuple[str, ...], str] = {}
    for path, text in store.texts(f"{JOURNAL}/").items():
        for entry in journal.entries_in(text):
            runs |= dict.fromkeys(_runs_in(entry.partition(") ")[2] or entry), path)
    # One that was merged or shared is only a pointer.
    for note in (note for note in store.notes(everything=True) if not note.merged_into):
        earlier = re.findall(r"(?m)^~~.*", note.earlier)
        for passage in (note.description, *note.text.split("\n\n"), *earlier):
            runs |= dict.fromkeys(_runs_in(labels.sub("", passage)), note.slug)
    return runs


def _pieces(text: str) -> list[tuple[str, float]]:
    """A path or an address is one word, or two texts about one folder would seem to be copies."""
    return pieces_in(re.sub(r"(?<=\w)[/\\.:_]+(?=\w)", "", text.lower()))


def _runs_in(passage: str) -> list[tuple[str, ...]]:
    sized = _pieces(passage)
    pieces = tuple(piece for piece, _ in sized)
    before = list(accumulate((size for _, size in sized), initial=0.0))
    if _FEWEST_WORDS <= before[-1] < _RUN:
        runs = [pieces]
    else:
        stops = (bisect_left(before, words + _RUN) for words in before)
        runs = [pieces[start:stop] for start, stop in enumerate(stops) if stop < len(before)]
    return runs if len("".join(pieces).encode()) >= _FEWEST_BYTES else []
