"""The configuration's values. Reading them from YAML is in `config_file`, off the hooks' hot path."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CONFIG_FILE = ".handover.yaml"
FORMAT = 1
USUAL_BRANCHES = ("main", "master", "trunk")

_NOT_HANDOVERS = ("/README.md", "/AGENTS.md", "/CLAUDE.md")


class Config:
    """The class attributes are the defaults; an instance holds only what the file sets."""

    format: int = FORMAT
    directory: str = "handovers"
    default_branch: str | None = None
    since: str | None = None
    lanes: tuple[str, ...] = ()
    subject_max: int = 72
    exempt_authors: tuple[str, ...] = ("dependabot[bot]", "renovate[bot]", "Renovate Bot")
    rules: dict[str, str] = {}  # noqa: RUF012 (never changed in place)
    subject_pattern: str | None = None
    joins: str = "automatic"
    pull_requests: bool = False
    squash_merges: bool = False
    squash_message: str = "commits"
    unchained_branches: tuple[str, ...] = ()
    remind_after: int = 20
    remind_agents: bool = True
    recall: bool = True
    stale_after_days: int = 30
    boot: dict[str, Any] = {"files": (), "max_chars": 8000}  # noqa: RUF012
    # None while notes are off.
    memory: dict[str, Any] | None = None
    # Line and message for each field that this version doesn't know.
    unknown_fields: tuple[tuple[int, str], ...] = ()

    def __init__(self, values: dict[str, object] | None = None) -> None:
        vars(self).update(values or {})

    @property
    def joins_automatically(self) -> bool:
        return self.joins == "automatic"

    @property
    def default_names(self) -> tuple[str, ...]:
        """What the default branch may be called in a merge's subject."""
        return (self.default_branch, *USUAL_BRANCHES) if self.default_branch else USUAL_BRANCHES

    @property
    def folders(self) -> tuple[str, ...]:
        """That of the handovers and, if they are on, that of the notes."""
        return (self.directory, self.memory["directory"]) if self.memory else (self.directory,)

    def is_handover(self, path: str) -> bool:
        return bool(self.handovers_among({path: ""}))

    def handover_path(self, earlier: str) -> str:
        """Where a handover belongs that was at this path, perhaps in an earlier `directory`."""
        return earlier if self.is_handover(earlier) else f"{self.directory}/{earlier.rpartition('/')[2]}"

    def handovers_among(self, files: dict[str, str]) -> dict[str, str]:
        folder = self.directory + "/"
        return {
            path: blob
            for path, blob in files.items()
            if path.endswith(".md")
            and path.startswith(folder)
            and not path.endswith(_NOT_HANDOVERS)
            and not ("/_" in path and path[path.rfind("/") + 1] == "_")
        }

    def is_in_memory(self, path: str) -> bool:
        return self.memory is not None and path.startswith(self.memory["directory"] + "/")

    def exempts(self, name: str, email: str) -> bool:
        authors = (name.lower(), email.lower())
        return any(matches(pattern.lower(), author) for pattern in self.exempt_authors for author in authors)

    def is_unchained(self, branch: str | None) -> bool:
        return branch is not None and any(matches(pattern, branch) for pattern in self.unchained_branches)


def matches(pattern: str, text: str) -> bool:
    """`*` is the only wildcard, so that `dependabot[bot]` means itself."""
    if "*" not in pattern:  # which spares most commits the import
        return pattern == text
    from fnmatch import fnmatchcase

    return fnmatchcase(text, pattern.replace("[", "[[]").replace("?", "[?]"))


def handover_id(path: str) -> str:
    return path[path.rfind("/") + 1 : -3]
