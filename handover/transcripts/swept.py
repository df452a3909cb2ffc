"""How each transcript stood when it was last saved whole, so that a start need not open the archive."""

import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from handover.agents import every_agent
from handover.base.errors import CannotJudge
from handover.snapshot import private
from handover.system import local_state
from handover.system.locks import locked

_NAME = "swept"


def signature(transcript: Path) -> int | None:
    """Of the file and those in the session's own folder. None if it is gone."""
    for agent in every_agent().values():
        agent.write_out(transcript)
    own = transcript.parent if transcript.parent.name == transcript.stem else transcript.with_suffix("")
    with suppress(FileNotFoundError):
        found = [path.stat() for path in (transcript, *(sorted(own.rglob("*")) if own.is_dir() else ()))]
        return zlib.crc32(repr([(one.st_size, one.st_mtime_ns, one.st_ctime_ns) for one in found]).encode())
    return None


def all_are_saved(folder: Path, transcripts: Iterable[Path], but: Path) -> bool:
    """Those that were noted count too."""
    recorded = _recorded(folder)
    paths = {*map(Path, recorded), *transcripts} - {but}
    try:
        return all(signature(path) in (None, recorded.get(str(path))) for path in paths)
    except (CannotJudge, OSError):  # the sweep passes over it, and says why
        return False


def record_saved(folder: Path, signatures: dict[Path, int | None]) -> None:
    if not signatures:
        return
    with private.owner_only(), locked(folder):
        recorded = _recorded(folder) | {str(path): one for path, one in signatures.items()}
        local_state.keep(str(folder), _NAME, {path: one for path, one in recorded.items() if one is not None})


def _recorded(folder: Path) -> dict[str, int | None]:
    return local_state.recall_rows(str(folder), _NAME, lambda row: isinstance(row, int))
