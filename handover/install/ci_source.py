"""What the CI job hands to pip, and whether a runner could install it."""

import os
import re
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from handover.base.errors import CannotJudge
from handover.git.published import file_in_commit, published_commit
from handover.install import source
from handover.install.versions import version_in
from handover.system import disk

EXAMPLE = "git+https://example.com/you/handover.git@COMMIT"

# As in `handover @ URL`.
_NAME = re.compile(r"^handover(\[[\w,]+\])? *@ *")
_SCP = re.compile(r"[\w.-]+@([\w.-]+):/?(.+)")
_DOWNLOAD = re.compile(r"\.(whl|zip|tar|tgz|tar\.\w+)($|[#?])|/(tar|zip)ball\b")
_VERSION_FILE = "handover/__init__.py"


class Source(NamedTuple):
    requirement: str
    is_given: bool


def choose(given: str | None) -> Source:
    origin = given or source.origin()
    if (
        origin is None
        or not re.search(r"[/\\]|\.whl$|^\.$|.@.+:.", origin)
        or re.search(r"^-|\$|[\x00-\x1f]", origin)
    ):
        cause = (
            f"`{origin}` is no plain URL or path" if origin else "this copy doesn't record where it came from"
        )
        raise CannotJudge(cause, f"name it, as in: --source {EXAMPLE}")
    return Source(_for_pip(origin) if given else _published(origin) or origin, bool(given))


def obstacle(requirement: str, top: str) -> str | None:
    """Why a runner, which has only a checkout of `top`, is likely to fail on it."""
    place = _NAME.sub("", requirement)
    if re.match(r"(git\+)?ssh:", place):
        return "needs an SSH key"
    if re.match(r"(?!(git\+)?file:)[a-z+]{3,}://", place):
        return None
    path = os.path.normpath(place)
    is_in_checkout = not os.path.isabs(path) and path.split(os.sep)[0] != os.pardir
    if is_in_checkout and os.path.exists(os.path.join(top, path)):
        return None
    return "is neither a public URL nor a path from the top of this repository"


def version_at(requirement: str, top: str) -> str | None:
    """Where this machine can tell: by a package's name, a tag, a folder, or a commit of a clone."""
    place = _NAME.sub("", requirement)
    if _DOWNLOAD.search(place):
        return version_in(place.rpartition("/")[2])
    if tagged := re.fullmatch(r"git\+.+@v?(\d+(?:\.\d+)+)", place):
        return tagged[1]
    if pinned := re.fullmatch(r"git\+(.+)@(\w+)", place):
        folders = filter(None, map(_folder_at, (pinned[1], source.origin() or "")))
        texts = (file_in_commit(folder, pinned[2], _VERSION_FILE) for folder in folders)
        return next(filter(None, map(version_in, texts)), None)
    data = disk.read_if_there(os.path.join(top, _folder_at(place) or place, _VERSION_FILE))
    return version_in((data or b"").decode(errors="replace"))


def follows_a_branch(requirement: str) -> bool:
    """Whether it is a git URL that names no commit and no version, and so installs whatever is newest."""
    return "git+" in requirement and not re.search(r"@(?:[0-9a-f]{7,}|v?\d[\w.]*)$", requirement)


def _folder_at(url: str) -> str | None:
    found = re.fullmatch(r"(?:git\+)?file://(.+?)(?:@\w+)?", url)
    return url2pathname(found[1]) if found else None


def _for_pip(requirement: str) -> str:
    """A forge's page gives an address for git, which pip would take for a download or a path."""
    name = found[0] if (found := _NAME.match(requirement)) else ""
    place = requirement.removeprefix(name)
    if scp := _SCP.fullmatch(place):
        return f"{name}git+https://{scp[1]}/{scp[2]}"
    is_repository = re.match(r"(https?|ssh|git)://", place) and not _DOWNLOAD.search(place)
    return f"{name}git+{place}" if is_repository else requirement


def _published(origin: str) -> str | None:
    """For a copy installed from a clone on this machine: the same commit, where that was cloned from."""
    found = re.fullmatch(r"file://(.+)|git\+file://(.+)@(\w+)", origin)
    known = found and published_commit(url2pathname(found[1] or found[2]), found[3] or "HEAD")
    if not known:
        return None
    remote, commit = known
    parts = urlsplit(_for_pip(remote).removeprefix("git+"))
    if not parts.hostname:
        return None
    # A runner has no SSH key, and the job's file must hold no password.
    is_web = parts.scheme in ("http", "https")
    server = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}" if is_web else f"https://{parts.hostname}"
    return f"git+{server}{parts.path}@{commit}"
