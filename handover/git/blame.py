"""Which commits gave a file its lines."""

import re

from handover.git import process
from handover.git.repository import Repository
from handover.system import portable


def blame(repository: Repository, path: str, line: int | None) -> list[tuple[str, str]]:
    """Each commit, with the name that the file had there. A line that no commit holds has none."""
    words = ("blame", "--incremental", *([f"-L{line},{line}"] if line else []), "--", path)
    rows = portable.decoded(process.run(repository, "-c", "core.quotePath=false", *words))
    found = re.findall(r"(?ms)^([0-9a-f]{40,64}) \d+ \d+ \d+$.*?^filename ([^\n]*)", rows)
    return [(sha, name) for sha, name in dict.fromkeys(found) if sha.strip("0")]
