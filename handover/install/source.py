"""Where this copy of the tool is, and where it came from."""

import json
import os
import re
import shutil
import sys
import sysconfig
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit

from handover.base import shell
from handover.base.errors import CannotJudge

_PACKAGE = Path(__file__).parent.parent
# As in pyproject.toml.
_OLDEST_SDK = (2, 4)


def filled(name: str, values: dict[str, str]) -> str:
    """A template from `hooks/`, which a wheel has inside the package and a checkout beside it."""
    path = _PACKAGE / name
    template = (path if path.exists() else _PACKAGE.parent / name).read_text(encoding="utf-8")
    return re.sub(r"@([A-Z_]+)@", lambda match: values[match[1]], template)


def hook_program() -> str:
    """The absolute path of `handover-hook`, for clients with a bare PATH."""
    folders = [os.path.dirname(os.path.realpath(sys.argv[0])), sysconfig.get_path("scripts")]
    found = shutil.which("handover-hook", path=os.pathsep.join([*folders, os.environ.get("PATH", "")]))
    if found is None:
        raise CannotJudge("can't find the handover-hook script", f"reinstall handover: {reinstall_command()}")
    return Path(found).absolute().as_posix()


def origin() -> str | None:
    """What pip would install this copy from. Never the bare name, which on PyPI is someone else's."""
    try:
        record = json.loads(metadata.distribution("handover").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    if "url" not in record:
        return None
    parts = urlsplit(record["url"])
    url = record["url"]
    if parts.scheme.startswith("http"):
        url = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    if vcs := record.get("vcs_info"):
        return f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    return str(url)


def reinstall_command(extra: str | None = None) -> str:
    place, suffix = origin(), f"[{extra}]" if extra else ""
    wanted = f"handover{suffix} @ {place}" if place and extra else place or f"/path/to/its/clone{suffix}"
    return shell.command("pipx", "install", "--force", wanted)


def require_mcp_extra() -> None:
    """Without importing the SDK, which takes a second."""
    try:
        version = tuple(map(int, re.findall(r"\d+", metadata.version("mcp"))))
    except metadata.PackageNotFoundError:
        version = ()
    if version < _OLDEST_SDK:
        mend = f"{reinstall_command('mcp')}  # or pip install, if that installed handover"
        raise CannotJudge("the MCP server needs the extra handover[mcp], which is not installed", mend)
