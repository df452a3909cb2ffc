"""One thing that `doctor` checks."""

import os
import shutil
from dataclasses import dataclass, field

from handover.base import shell
from handover.install import source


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
    if shutil.which(program):
        return Gate(name, detail)
    folder = os.path.dirname(source.hook_program())
    return Gate(name, f"{program} is not on PATH", f'export PATH={shell.command(folder)}:"$PATH"')
