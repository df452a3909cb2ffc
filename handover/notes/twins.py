"""Finding sets of words that are nearly the same, in time that grows with their number and no faster.

Comparing every pair is quadratic, and so is comparing all that share a rare word once the vocabulary runs
out. This is MinHash: two sets agree on their least word, in a random order of words, as often as they
overlap. So only sets that agree on a whole band of such orders are compared.
"""

import hashlib
from array import array
from collections import Counter
from collections.abc import Iterator
from functools import cache

# The share of their words that twins have in common.
_ALIKE = 0.7
# A pair that is just that alike is missed once in 6,500 times: (1 - 0.7 ** 4) ** 32.
_BAND, _BANDS = 4, 32
# Common words can crowd a band with sets that are no twins, so only its latest few are compared.
_COMPARED = 4


def twins(sets: list[set[str]]) -> Iterator[tuple[int, int]]:
    """The index of each set that is much like an earlier one, and of that one."""
    spread = Counter(word for words in sets for word in words)
    holders: dict[tuple[int, ...], list[int]] = {}

    @cache
    def places(word: str) -> "array[int]":
        return array("H", hashlib.shake_128(word.encode()).digest(2 * _BAND * _BANDS))

    for number, own in enumerate(sets):
        shared = [word for word in own if spread[word] > 1]
        if len(own) < 3 or len(shared) < _ALIKE * len(own):
            continue
        least = list(map(min, *map(places, shared)))
        bands = [(start, *least[start : start + _BAND]) for start in range(0, len(least), _BAND)]
        others = sorted({other for band in bands for other in holders.get(band, [])[-_COMPARED:]})
        twin = next((n for n in others if len(own & sets[n]) >= _ALIKE * len(own | sets[n])), None)
        if twin is not None:
            yield number, twin
            continue
        for band in bands:
            holders.setdefault(band, []).append(number)
