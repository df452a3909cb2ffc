"""Users' text: reading it from bytes, and making it fit to store or to show."""

import re
import time
from functools import lru_cache

from handover.base.errors import CannotJudge, Malformed

SIZE_LIMIT = 4 * 1024 * 1024
OVER_LIMIT = "is over the limit of 4 MiB"

_UNSAFE = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def decode(data: bytes) -> str:
    """A user's file as text, with plain newlines."""
    return decode_exactly(data).replace("\r\n", "\n").replace("\r", "\n")


def decode_exactly(data: bytes) -> str:
    """With its carriage returns."""
    if len(data) > SIZE_LIMIT:
        raise Malformed(1, f"the file {OVER_LIMIT}", "move the bulk of it to another file")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Malformed(line, "the file is not UTF-8", "save it as UTF-8") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise Malformed(line, "the file holds a NUL byte, so it is not UTF-8 text", "save it as UTF-8")
    return text


def require_utf8(text: str, what: str, mend: str) -> str:
    """Python hands on each byte that is not UTF-8 as a lone surrogate, which no file can hold."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        shown = safe(text[max(error.start - 30, 0) : error.start]) + "?"
        raise CannotJudge(f"{what} is not UTF-8, at the end of `{shown}`", mend) from None
    return text


def tidy(text: str) -> str:
    """Text from outside that will be stored, with plain newlines and no trailing space."""
    require_utf8(text, "the text given", "set the terminal, or whatever passes it on, to UTF-8")
    return "\n".join(line.rstrip() for line in re.split(r"\r\n?|\n", text.replace("\0", "\ufffd"))).strip()


def safe(text: str) -> str:
    """With control characters escaped, for showing."""
    if text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda match: match[0].encode("unicode_escape").decode(), text)


def one_line(text: str, limit: int = 100) -> str:
    words = " ".join(text[: limit * 20].split())
    return words if len(words) <= limit else words[: max(limit - 3, 0)].rstrip() + "..."


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


@lru_cache(maxsize=64)
def is_date(text: str) -> bool:
    """A real one, as YYYY-MM-DD."""
    from datetime import date  # which the commit hook doesn't pay for

    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False


def today() -> str:
    return time.strftime("%Y-%m-%d")


def iso_date(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime(max(int(seconds), 0)))


def ago(seconds: float) -> str:
    passed = time.time() - seconds
    for length, unit in ((86400, "day"), (3600, "hour"), (60, "minute")):
        if passed >= length:
            return f"{count(int(passed // length), unit)} ago"
    return "just now"
