"""The layout of a store of notes, and what its log accounts for. The gates need no more."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from handover.base.config import matches
from handover.base.formatting import blocks_of, gist, unescaped, unwrapped
from handover.base.text import decode

INDEX = "MEMORY.md"
LOG = "log.md"
ARCHIVE = "archive"
JOURNAL = "journal"
CLAIMS = "claims"
PURGED = "(purged)"
# How the log tells of a purge.
PURGE_ACT = "purge a term"

_CLAIM_FILE = rf"{CLAIMS}/(.+)\.claim-\w+\.md"
_FILED = r">: (?:archive|merge) (.+?) (?:to|into) (.+?\.md)"
_PURGE = ">: purge "
# As it stands in text, and in a file's name.
_BLANK = re.compile(r"\(?purged\d*\)?")
# A line starts with a bullet and its time.
_TIME = len("- 2026-01-31T17:30:00")


def is_kept(path: str) -> bool:
    """Whether a path in a store is a note or a journal, which may not vanish."""
    is_ours = path == LOG or path.rpartition("/")[2] in (INDEX, "README.md") or claimed_note(path)
    return path.endswith(".md") and not is_ours


def claimed_note(path: str) -> str | None:
    """If this is a claim's file, the path of its note."""
    found = path.startswith(CLAIMS) and re.fullmatch(_CLAIM_FILE, path)
    return f"{found[1]}.md" if found else None


def log_lines(data: bytes) -> set[str]:
    """Raises Malformed."""
    return set(lines_in(decode(data))) - {""}


def lines_in(log: str) -> list[str]:
    """As they were before a formatter wrapped or escaped them."""
    if not any(sign in log for sign in ("\n ", "\\", "* ", "+ ")):
        return list(map(str.rstrip, log.split("\n")))
    return [unescaped(unwrapped(block)) for block in blocks_of(log)]


def places_of(lines: set[str], log: str) -> list[range]:
    """The numbers, from 1, of the file's lines that hold these."""
    places, start = list[range](), 1
    for block, line in zip(blocks_of(log), lines_in(log), strict=True):
        stop = start + block.count("\n") + 1
        if line in lines:
            places.append(range(places.pop().start if places and places[-1].stop == start else start, stop))
        start = stop
    return places


@lru_cache(maxsize=1024)
def bare(text: str) -> str:
    """A line or a path, as it compares after any formatter."""
    return re.sub("[ <>]", "", gist(text))


def not_reformatted(missing: set[str], lines: set[str], log: str) -> set[str]:
    """Those of a log's missing lines that no formatter explains."""
    missing = missing.difference(map(str.rstrip, log.split("\n")))
    times = {line[:_TIME] for line in missing}
    present = {bare(line) for line in lines if line[:_TIME] in times}
    # A person's paragraph has no lines to speak of, once it has been wrapped.
    prose = bare("\n".join(line for line in lines_in(log) if not line.startswith("- ")))
    return {
        line
        for line in missing
        if (bare(line) not in present if line[:2] == "- " else bare(line) not in prose)
    }


def filed_away(gone: Iterable[str], present: Collection[str], lines: Iterable[str]) -> set[str]:
    """Those of the vanished files that these lines say were archived or merged into one that is present."""
    acts = filter(None, map(re.compile(_FILED).search, lines))
    sources = {act[1] for act in acts if act[2] in present or any(_stands_for(act[2], p) for p in present)}
    blanked = list(filter(_BLANK.search, sources))
    return {path for path in gone if path in sources or any(_stands_for(source, path) for source in blanked)}


def renamed_by_purge(gone: Iterable[str], created: Iterable[str], lines: Iterable[str]) -> dict[str, str]:
    """If these lines have a purge: for each new file with a blanked name, the vanished one that it was."""
    heirs = list(filter(_BLANK.search, created)) if any(_PURGE in line for line in lines) else []
    renamed = {}
    for path in gone:
        if heir := next((name for name in heirs if _stands_for(name, path)), None):
            heirs.remove(heir)
            renamed[heir] = path
    return renamed


def not_blanked(missing: set[str], lines: set[str]) -> set[str]:
    """Those of a log's missing lines that no purge explains. Order never counts: merges change it."""
    by_time: dict[str, list[str]] = {}
    if missing:
        for line in filter(_BLANK.search, lines):
            by_time.setdefault("" if line.find("purged") <= _TIME else line[:_TIME], []).append(line)
    return {
        line
        for line in missing
        if not any(_stands_for(other, line) for time in (line[:_TIME], "") for other in by_time.get(time, ()))
    }


def _stands_for(blanked: str, original: str) -> bool:
    return "purged" in blanked and matches("*".join(map(bare, _BLANK.split(blanked))), bare(original))
