"""The words of some texts, and whether a pattern could match in texts that have only those words."""

import re
from collections.abc import Callable, Iterable, Iterator
from re import _parser  # type: ignore[attr-defined]
from typing import Any

# Given a vocabulary, it is false only if the pattern can't match.
Sieve = Callable[[bytes], bool]

_PUNCTUATION_TO_SPACES = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_REPEATS = (_parser.MAX_REPEAT, _parser.MIN_REPEAT, _parser.POSSESSIVE_REPEAT)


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
    """It goes by the parse that `re` itself makes, so the two can't read a pattern differently."""
    try:
        return _all_of(_parser.parse(pattern.pattern, pattern.flags))
    except RecursionError:
        return lambda _: True


def _all_of(sequence: Any) -> Sieve:
    needs = list(_needs(sequence))
    return lambda words: all(need(words) for need in needs)


def _needs(sequence: Any) -> Iterator[Sieve]:
    """A part of a pattern that is not known here asks for nothing, which is always safe."""
    literals = "".join(chr(value) if kind is _parser.LITERAL else " " for kind, value in sequence)
    yield from map(_having, sorted(vocabulary([literals]).split(), key=len, reverse=True))
    for kind, value in sequence:
        if kind is _parser.BRANCH:
            yield _any_of(list(map(_all_of, value[1])))
        elif kind is _parser.SUBPATTERN or (kind in _REPEATS and value[0] > 0):
            yield from _needs(value[-1])


def _having(piece: bytes) -> Sieve:
    return lambda words: piece in words


def _any_of(choices: list[Sieve]) -> Sieve:
    return lambda words: any(choice(words) for choice in choices)
