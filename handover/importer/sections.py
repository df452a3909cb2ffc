"""The parts that an import works on, or a refusal that names one to ask for."""

import os
from itertools import islice

from handover.base import shell
from handover.base.errors import CannotJudge
from handover.base.keys import nearest
from handover.base.text import safe
from handover.importer.choice import choose, names
from handover.importer.markup import is_list
from handover.importer.parts import Part
from handover.importer.source import Source

# Each heading that a mend might name is tried first, and each try reads the whole document.
_TRIED = 8


def parts_of(source: Source, path: str, asked: tuple[str, ...], *, dry_run: bool) -> list[Part]:
    name = os.path.basename(path)
    parts = choose(source, name, asked)
    missing = [wanted for wanted in asked if not any(names(wanted, part.heading) for part in parts)]
    if not missing and any(part.is_open or part.items for part in parts):
        return parts
    every = [part for part in (choose(source, name, ()) if asked else parts) if part.heading]
    headings = [part.heading for part in every]
    lists = {section.start + 1 for section in source.root.family if any(map(is_list, section.blocks))}
    likely = sorted(every, key=lambda part: (not part.items, part.line not in lists, -part.line))
    close = filter(None, (nearest(wanted, headings) for wanted in missing))
    # As it is shown, since that is what will be pasted.
    tried = islice(map(safe, [*close, *(part.heading for part in likely)]), _TRIED)
    found = next((one for one in tried if any(part.items for part in choose(source, name, (one,)))), None)
    file = os.path.join(".", path) if path.startswith("-") else path
    wanted = dict.fromkeys([*(one for one in asked if one not in missing), found])
    words = ["import", file, *(word for one in wanted for word in ("--section", one))]
    mend = shell.command(
        "handover", *(words if found else ["new", "--notes", file]), *["--dry-run"] * dry_run
    )
    cause = (
        f"{path} has no section `{missing[0]}`" if missing else f"no section of {path} looks like open work"
    )
    listed = "".join(f"\n  {heading}" for heading in headings)
    raise CannotJudge(f"{cause}. Its headings are:{listed}" if listed else cause, mend)
