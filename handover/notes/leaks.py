"""Private notes' text and likely secrets in the shared store. A finding never repeats what it found."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate

from handover.base.errors import CannotJudge
from handover.base.findings import OFF, Finding
from handover.gate import secrets
from handover.notes.commands import note_command
from handover.notes.note import TEMPLATES
from handover.notes.notebook import Notebook, private_store
from handover.notes.store import Store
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
        runs = _private_runs(private_store(reader.repository))
    except CannotJudge:  # there is no private folder to be had, so nothing can come from it
        return []
    copied = {run for text in texts for run in _runs_copied(text, runs)}
    if copied:
        copied.difference_update(*(_runs_copied(text, runs) for text in carried))
    findings = []
    for slug in sorted({runs[run] for run in copied}):
        cause = f"the text repeats the private note `{slug}`, and a commit would publish it for good"
        labelled_mends = (
            ("to keep it private", "say it in other words, or leave it out"),
            ("to publish the note", note_command("update", slug, options=["--shared", "--yes"])),
        )
        findings.append(Finding("private-text", cause, labelled_mends[0][1], labelled_mends=labelled_mends))
    return findings


def _runs_copied(text: str, runs: dict[tuple[str, ...], str]) -> set[tuple[str, ...]]:
    words = tuple(piece for piece, _ in pieces_in(text.lower())) if runs else ()
    lengths = {len(run) for run in runs}
    return runs.keys() & (words[start : start + length] for length in lengths for start in range(len(words)))


def line_numbers(text: str, matches: Iterable[re.Match[str]]) -> Iterator[int]:
    """Where each match starts, in one pass over the text."""
    line, counted = 1, 0
    for match in matches:
        line += text.count("\n", counted, match.start())
        counted = match.start()
        yield line


def _private_runs(store: Store) -> dict[tuple[str, ...], str]:
    labels = re.compile(
        "|".join(re.escape(label) for label in re.findall(r"\*\*.+?\*\*", "".join(TEMPLATES.values())))
    )
    runs: dict[tuple[str, ...], str] = {}
    for note in store.notes():
        for passage in (note.description, *labels.sub("", note.text).split("\n\n")):
            runs |= dict.fromkeys(_runs_in(passage), note.slug)
    return runs


def _runs_in(passage: str) -> list[tuple[str, ...]]:
    sized = pieces_in(passage.lower())
    pieces = tuple(piece for piece, _ in sized)
    before = list(accumulate((size for _, size in sized), initial=0.0))
    if _FEWEST_WORDS <= before[-1] < _RUN:
        runs = [pieces]
    else:
        stops = (bisect_left(before, words + _RUN) for words in before)
        runs = [pieces[start:stop] for start, stop in enumerate(stops) if stop < len(before)]
    return runs if len("".join(pieces).encode()) >= _FEWEST_BYTES else []
