"""Private notes' text and likely secrets in the shared store. A finding never repeats what it found."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate

from handover.base.findings import Finding
from handover.base.secrets import LIKELY_SECRET
from handover.notes.note import TEMPLATES
from handover.notes.notebook import Notebook
from handover.search.scripts import pieces_in

# This many words in a row are taken for a copy.
_RUN = 6
# A shorter passage must be copied whole, and have this many words and bytes.
_FEWEST_WORDS = 3
_FEWEST_BYTES = 16


def leaks(book: Notebook) -> Iterator[Finding]:
    runs = _private_runs(book)
    lengths = {len(run) for run in runs}
    for path, text in book.shared.texts().items():
        shown = book.shared.shown(path)
        for line in line_numbers(text, LIKELY_SECRET.finditer(text)):
            mend = "revoke it, then: handover note purge 'THE SECRET' --yes"
            yield Finding("likely-secret", "this looks like a secret", mend, path=shown, line=line)
        words = tuple(piece for piece, _ in pieces_in(text.lower()))
        copied = {
            runs.get(words[start : start + length]) for length in lengths for start in range(len(words))
        }
        for slug in sorted(filter(None, copied)):
            mend = "handover note purge 'THE TEXT'  # which also takes it out of the private note"
            yield Finding("private-text", f"it has text from the private note `{slug}`", mend, path=shown)


def line_numbers(text: str, matches: Iterable[re.Match[str]]) -> Iterator[int]:
    """Where each match starts, in one pass over the text."""
    line, counted = 1, 0
    for match in matches:
        line += text.count("\n", counted, match.start())
        counted = match.start()
        yield line


def _private_runs(book: Notebook) -> dict[tuple[str, ...], str]:
    labels = re.compile(
        "|".join(re.escape(label) for label in re.findall(r"\*\*.+?\*\*", "".join(TEMPLATES.values())))
    )
    runs: dict[tuple[str, ...], str] = {}
    for note in book.private.notes():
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
