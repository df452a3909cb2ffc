"""A result that an agent will show its model whole. A list has what matters most first, but for a story."""

import json
from typing import Any

LIMIT = 20_000

# The most characters in a text, and the most rows in a list, from the mildest cut to the hardest.
_CUTS = ((4000, 200), (2000, 60), (1000, 30), (600, 20), (400, 12), (300, 8), (200, 4), (100, 2), (40, 1))
# These tell what a command replaced, or a refusal's mend.
_PRECIOUS = ("remarks", "findings")
_GAP = " [...] "


def as_text(value: Any) -> str:
    """A model reads letters better than escapes. The protocol can't carry a file name that isn't UTF-8."""
    return json.dumps(value, ensure_ascii=False).encode(errors="replace").decode()


def fitted(result: dict[str, Any], way_to_all: str) -> dict[str, Any]:
    """In the same shape, with `cut` to say what is left out."""
    shorter = result
    for letters, rows in _CUTS:
        if len(as_text(shorter)) < LIMIT:
            break
        shorter, cut = {}, []
        for name, value in result.items():
            room = 4 if name in _PRECIOUS or isinstance(value, str) else 1
            shorter[name] = _shortened(value, letters * room, rows * room, keeps_its_end=name == "events")
            if isinstance(value, list) and len(shorter[name]) < len(value):
                cut.append(f"{len(value) - len(shorter[name])} of the {len(value)} `{name}`")
        if _GAP in as_text(shorter):
            cut.append("the middle of long texts")
        shorter["cut"] = f"Left out: {', '.join(cut or ['parts of long lists'])}. {way_to_all}"
    return shorter


def _shortened(value: Any, letters: int, rows: int, *, keeps_its_end: bool = False) -> Any:
    if isinstance(value, dict):
        return {name: _shortened(part, letters, rows) for name, part in value.items()}
    if isinstance(value, list):
        kept = (
            [value[0], *value[-rows:]]
            if keeps_its_end and value[rows + 1 :]
            else value[: rows + keeps_its_end]
        )
        return [_shortened(part, letters, rows) for part in kept]
    # A text's start says what the work is, and its end where that stands. An id is never this long.
    is_long = isinstance(value, str) and len(value) > max(letters, 80)
    return value[: letters // 2] + _GAP + value[-letters // 2 :] if is_long else value
