"""What forges put in the messages that their buttons write."""

import re

_ID = "[0-9a-f]{7,64}"
_NUMBER = "([0-9]{1,9})"
_OWN_NUMBER = r"(?: \([#!][0-9]+\))?"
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


def is_any_revert(subject: str) -> bool:
    """Git's shapes, which most forges use, and Gitea's."""
    shape = rf'(?:(?:Revert|Reapply) ".*"|revert {_ID}){_OWN_NUMBER}'
    return subject[:2].lower() == "re" and re.fullmatch(shape, subject) is not None


def is_a_reverts_message(message: str) -> bool:
    """Gitea quotes the whole old message after `revert `, and its web page merges with those words."""
    subject, _, body = message.partition("\n")
    return is_any_revert(subject.rstrip()) or ("(#" in subject and body.lstrip().startswith("revert "))


def reverted_ids(message: str) -> list[str]:
    if "evert" not in message:
        return []
    # What Gitea quotes may be another revert's message.
    quoting = re.match(rf"revert ({_ID})", message)
    return (
        [quoting[1]]
        if quoting
        else re.findall(rf"(?m)(?:This reverts commit |^(?: *\* | +)revert )({_ID})", message)
    )


def reverted_names(message: str) -> list[str]:
    """For a revert that names no commit: the request's number, or else what it quotes, as in `names_of`."""
    if numbers := re.findall(rf"(?m)^(?:This reverts merge request \S*!|Reverts \S*#){_NUMBER}\s*$", message):
        return [f"#{number}" for number in numbers]
    names = []
    # A squash lists each commit's subject after a star, or indents it.
    for verb, quoted in re.findall(
        rf'(?m)(?:\A|^ *\* |^ {{4}})(Revert|Reapply) "(.+)"{_OWN_NUMBER}$', message
    ):
        names.append(re.sub(f"{_OWN_NUMBER}$", "", quoted) if verb == "Revert" else f'Revert "{quoted}"')
    return names


def names_of(message: str, *, is_merge: bool) -> set[str]:
    """What a revert may call a commit: its subject, and the number and title of a request that it lands."""
    subject, _, body = message.partition("\n")
    names = {re.sub(f"{_OWN_NUMBER}$", "", subject) if subject[-1:] == ")" else subject}
    if (number := pull_request_in(message, is_merge=is_merge)) is not None:
        names |= {f"#{number}", *([body.lstrip().partition("\n")[0]] if is_merge else [])}
    return names


def may_land_a_request(subject: str, default_branches: tuple[str, ...]) -> bool:
    """For a merge. One that brings a branch up to date names the default branch, or goes into another."""
    merge = re.match(
        r"Merged? (?:remote-tracking )?(?:branch )?'?([^\s']+)'?(?:.* into '?([^\s']+))?", subject
    )
    if merge is None or merge[1] == "pull" or re.fullmatch(_ID, merge[1]):
        return subject.startswith("Merge") or pull_request_in(subject, is_merge=True) is not None
    is_update = any(merge[1] == name or merge[1].endswith(f"/{name}") for name in default_branches)
    return not is_update and merge[2] in (None, *default_branches)
