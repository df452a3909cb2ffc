"""Private notes' text and likely secrets in the shared store. A finding never repeats what it found."""

import re
from collections.abc import Iterable, Iterator

from handover.base.findings import Finding
from handover.base.secrets import LIKELY_SECRET
from handover.notes.note import TEMPLATES
from handover.notes.notebook import Notebook

# This many words in a row are taken for a copy.
_RUN = 6


def leaks(book: Notebook) -> Iterator[Finding]:
    runs = _private_runs(book)
    lengths = {len(run) for run in runs}
    for path, text in book.shared.texts().items():
        shown = book.shared.shown(path)
        for line in line_numbers(text, LIKELY_SECRET.finditer(text)):
            fix = "revoke it, then: handover note purge 'THE SECRET' --yes"
            yield Finding("likely-secret", "this looks like a secret", fix, path=shown, line=line)
        words = _words(text)
        copied = {
            runs.get(words[start : start + length]) for length in lengths for start in range(len(words))
        }
        for slug in sorted(filter(None, copied)):
            fix = "handover note purge 'THE TEXT'  # which also takes it out of the private note"
            yield Finding("private-text", f"it has text from the private note `{slug}`", fix, path=shown)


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
            words = _words(passage)
            if len(words) > 2 and len("".join(words)) >= 16:
                runs |= {
                    words[start : start + _RUN]: note.slug for start in range(max(len(words) - _RUN, 0) + 1)
                }
    return runs


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text.lower()))
