"""Addresses of a project's pages on its forge."""

import re
from pathlib import Path
from typing import NamedTuple

from handover.forges import every_forge
from handover.forges.shared.forge import Forge
from handover.system import disk

# Only these parts are used, so a user's name, a password or a token is never shown.
_HOST, _PATH = r"(?P<host>[\w.-]+)", r"(?P<path>[\w.~/-]+?)(?:\.git)?/*"
_SHAPES = (
    rf"(?P<scheme>https?)://(?:[^/]*@)?{_HOST}(?P<port>:\d+)?/{_PATH}(?:[?#].*)?",
    rf"(?:ssh|git)://(?:[^/]*@)?{_HOST}(?::\d+)?/{_PATH}",
    rf"(?:[^/]*@)?{_HOST}:/?(?!/){_PATH}",
)


class Links(NamedTuple):
    forge: Forge
    project: str

    def commit(self, sha: str) -> str:
        return f"{self.project}/{self.forge.commit_page.format(sha)}"

    def request(self, number: int) -> str:
        return f"{self.project}/{self.forge.request_page.format(number)}"


def links_for(remote: str, top: Path) -> Links | None:
    """A forge is known by its host's name or, on a host of your own, by the job that `init` wrote."""
    found = next(filter(None, (re.fullmatch(shape, remote) for shape in _SHAPES)), None)
    if found is None:
        return None
    parts, forges = found.groupdict(), every_forge().values()
    known = [forge for forge in forges if re.fullmatch(forge.hosts, parts["host"].lower())]
    known += [forge for forge in forges if _has_its_job(forge, top)]
    project = f"{parts.get('scheme', 'https')}://{parts['host']}{parts.get('port') or ''}/{parts['path']}"
    return Links(known[0], project) if known else None


def _has_its_job(forge: Forge, top: Path) -> bool:
    job = disk.read_if_there(str(top / forge.job_path(top))) or b""
    return f"handover init --ci {forge.name}`".encode() in job
