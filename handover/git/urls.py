"""Remotes' URLs."""

import os
import re

# A remote's host and path, without its user, password and port.
_URL = r"[\w+.-]+://(?:[^/]*@)?([^/]+?)(?::\d*)?(/.*)"
_SCP_LIKE = r"(?:[^/]*@)?([^/:\\]{2,}):(?!//)(.*)"


def plain_url(url: str, git_dir: str) -> str:
    """The same for each way of spelling one origin."""
    if not url:
        return ""
    if remote := re.fullmatch(_URL, url) or re.fullmatch(_SCP_LIKE, url):
        return f"{remote[1].lower()}/{remote[2].strip('/').removesuffix('.git')}"
    path = os.path.join(git_dir.removesuffix(".git"), url.removeprefix("file://"))
    return os.path.realpath(path).removesuffix(".git").rstrip("/\\")


def without_passwords(text: str) -> str:
    """Of each URL in it. A token may stand where the user's name does, or in the query."""
    text = re.sub(r"(?i)(\w://)\S*@", r"\1", text)
    return re.sub(r"(?i)(https?://[^\s?]*)\?[^\s']*", r"\1", text)
