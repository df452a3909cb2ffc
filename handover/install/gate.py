"""One thing that `doctor` checks."""

import os
import shutil
from dataclasses import dataclass, field
from functools import cache

from handover.base import shell
from handover.install import source
from handover.install.versions import as_older, version_in
from handover.system import programs


@dataclass
class Gate:
    name: str
    detail: str
    # None if it fires.
    mend: str | None = None
    fires: bool = field(init=False)
    # For an agent: when one of its hooks last ran in this work tree.
    last_fired: str | None = None

    def __post_init__(self) -> None:
        self.fires = self.mend is None


def called_by_name(name: str, detail: str, program: str = "handover-hook") -> Gate:
    """The first on PATH may be another copy than this one."""
    ours, found = os.path.dirname(source.hook_program()), shutil.which(program)
    mend = f'export PATH={shell.command(ours)}:"$PATH"'
    if found is None:
        return Gate(name, f"{program} is not on PATH", mend)
    if not os.path.samefile(os.path.dirname(os.path.realpath(found)), ours) and (why := _fault_of(found)):
        return Gate(name, why, mend)
    return Gate(name, detail)


@cache
def _fault_of(program: str) -> str | None:
    is_hook = "handover-hook" in os.path.basename(program)
    output, complaint = programs.tried([program, "--help" if is_hook else "--version"])
    if complaint:
        return f"{program} can't run: {complaint}"
    older = as_older(version_in(output))
    return older and f"{program} is {older}"
