"""The file that commit-msg gets, which is not yet the message that git will store."""

_SCISSORS = " ------------------------ >8 ------------------------"
_AUTO_PREFIXES = "#;@!$%^&|:"


class MessageFile:
    """`text` is what git will keep; `tail` is the part below it that a rewrite must leave in place."""

    def __init__(self, raw: str, *, comment: str, cleanup: str, edited: bool) -> None:
        if comment == "auto":
            comment = _chosen_prefix(raw) if edited else "#"
        cut = ("\n" + raw).find(f"\n{comment}{_SCISSORS}")
        above, self.tail = (raw, "") if cut < 0 else (raw[:cut], raw[cut:])
        lines = above.removeprefix("\ufeff").split("\n")
        self.strips_comments = cleanup == "strip" or (cleanup == "default" and edited)
        if self.strips_comments:
            lines = [line for line in lines if not line.startswith(comment)]
        self.text = "\n".join(lines)
        # Git's trailer reader looks past closing comments, such as its own list of conflicts.
        end = len(lines)
        while end > 1 and (not lines[end - 1].strip() or lines[end - 1].startswith(comment)):
            end -= 1
        self.above_comments = "\n".join(lines[:end])
        self.closing_comments = "\n".join(lines[end:]).rstrip()

    def rewrite(self, above_comments: str) -> str:
        """The file's new content. `text` follows it."""
        self.text = above_comments + (self.closing_comments + "\n" if self.closing_comments else "")
        return self.text + self.tail


def _chosen_prefix(raw: str) -> str:
    """Under `core.commentChar=auto`, git's own comments are the last thing above the diff."""
    cut = raw.find(_SCISSORS)
    prefix = raw[cut - 1 : cut] if cut > 0 else raw.rstrip().rpartition("\n")[2][:1]
    return prefix if prefix and prefix in _AUTO_PREFIXES else "#"
