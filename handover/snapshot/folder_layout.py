"""What a project's private folder holds, as far as a quick command or a hook must know."""

import os
from contextlib import suppress

from handover.system import disk, portable

# A private project's repository, and what that is called once the project has become an ordinary one.
RECORDS, RETIRED_RECORDS = "records", "records-until-shared"
# A file for each clone that has written there, which gives its git directory.
CLONES = "clones"


def clones_of(folder: str) -> list[str]:
    """Those that are still there."""
    found = []
    with suppress(FileNotFoundError, NotADirectoryError):
        for entry in os.scandir(os.path.join(folder, CLONES)):
            found.append(portable.decoded(disk.read_if_there(entry.path) or b""))
    return sorted(filter(os.path.isdir, found))
