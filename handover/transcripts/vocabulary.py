"""The words of some texts, and whether a pattern could match in texts that have only those words."""

import re
from collections.abc import Callable, Iterable

# Given a vocabulary, it is false only if the pattern can't match.
Sieve = Callable[[bytes], bool]

_PUNCTUATION_TO_SPACES = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_SYNTAX = frozenset("\\.^$*+?{}[]()")


def vocabulary(texts: Iterable[str]) -> bytes:
    """Each word once, in one letter case, with spaces between."""
    words = " ".join(texts).encode(errors="surrogatepass").translate(_PUNCTUATION_TO_SPACES).split()
    text = b" ".join(dict.fromkeys(words)).decode(errors="surrogatepass")
    # Letters that `re` takes for the same come out the same, wherever in a word they stand.
    return (
        text.replace("\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}", "i")
        .lower()
        .upper()
        .encode(errors="surrogatepass")
    )


def sieve(pattern: re.Pattern[str]) -> Sieve:
    """Only plain words, or a choice between such phrases, rule anything out."""
    if not _SYNTAX.isdisjoint(pattern.pattern):
        return lambda _: True
    phrases = [vocabulary([phrase]).split() for phrase in pattern.pattern.split("|")]
    return lambda words: any(all(word in words for word in phrase) for phrase in phrases)
