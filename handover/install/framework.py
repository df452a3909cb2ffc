"""Gates that pre-commit or prek runs from its own settings."""

import os
import re
from contextlib import closing, suppress
from pathlib import Path

from handover.git.hooks import configured_hooks
from handover.git.repository import Repository
from handover.install.gate import Gate, called_by_name
from handover.install.hook_script import content_of, is_frameworks
from handover.install.versions import as_older, version_in

_SETTINGS = ".pre-commit-config.yaml"
# Not pre-push: they pass on only a push's first ref, and none if the remote already has its commits.
_FRAMEWORK_IDS = {"pre-commit": "handover-chain", "commit-msg": "handover-message"}


def runs(repository: Repository, folder: Path, name: str) -> bool:
    """Whether pre-commit or prek runs this gate from its own settings."""
    settings = content_of(Path(repository.top, _SETTINGS)).decode(errors="replace")
    # A filter at the top level takes away commit-msg's argument.
    filtered = name == "commit-msg" and re.search(r"(?m)^files:", settings)
    listed = name in _FRAMEWORK_IDS and re.search(
        rf"(?m)^[^#\n]*\bid: *['\"]?{_FRAMEWORK_IDS[name]}\b", settings
    )
    if filtered or not listed:
        return False
    return is_frameworks(folder / name) or f"prek-managed-{name}" in configured_hooks(repository, name)


def examine_hook(repository: Repository, name: str) -> Gate:
    """The framework runs the copy that its settings name or, for a local hook, the one on PATH."""
    import yaml

    detail = "through pre-commit's settings"
    with suppress(yaml.YAMLError, LookupError, TypeError):
        for entry in yaml.load(content_of(Path(repository.top, _SETTINGS)), yaml.BaseLoader)["repos"]:
            for hook in (hook for hook in entry["hooks"] if hook["id"] == _FRAMEWORK_IDS[name]):
                if hook.get("language") == "system":
                    return called_by_name(name, detail)
                version = _version_fetched(entry["repo"], entry["rev"])
                if version and (older := as_older(version)):
                    return Gate(
                        name, f"{_SETTINGS} names {older}", f"give it a newer `rev` than {entry['rev']}"
                    )
    return Gate(name, detail)


def _version_fetched(repo: str, rev: str) -> str | None:
    """None until pre-commit has fetched that copy."""
    import sqlite3

    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "pre-commit")
    address = Path(os.environ.get("PRE_COMMIT_HOME") or cache, "db.db").absolute().as_uri()
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{address}?mode=ro", uri=True)) as database:
        for (path,) in database.execute("SELECT path FROM repos WHERE repo = ? AND ref = ?", (repo, rev)):
            return version_in(content_of(Path(path, "handover/__init__.py")).decode(errors="replace"))
    return None
