"""What forges put in the messages that their buttons write."""

import re

_NUMBER = "([0-9]{1,9})"
# GitHub's squash, and Gitea's; then Bitbucket's.
_SQUASH = rf" \((?:[#!]|pull request #){_NUMBER}\)$"
# GitHub's merge commit, and Gitea's.
_MERGE = rf"^Merge pull request (?:#{_NUMBER} from |'.*' \([#!]{_NUMBER}\) from )"
# GitLab's line, and Gitea's.
_LINE = rf"(?m)^(?:See merge request \S*!{_NUMBER}|Reviewed-on: \S*(?:/pulls/|#){_NUMBER})\s*$"


def pull_request_in(message: str, *, is_merge: bool) -> int | None:
    """The number of the pull request that a merge or a squash says it lands."""
    subject = message.partition("\n")[0].rstrip()
    found = (
        (re.search(_SQUASH, subject) if subject[-1:] == ")" else None)
        or (re.match(_MERGE, subject) if is_merge else None)
        or (re.search(_LINE, message) if "merge request" in message or "Reviewed-on" in message else None)
    )
    return int(found[found.lastindex or 0]) if found else None
