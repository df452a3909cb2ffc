"""Finding the words of languages that use no spaces, or attach endings and prefixes.

In the scripts here, each character is indexed as a word. A typed word is then a phrase, which is found
anywhere inside a longer one.
"""

import re
import unicodedata

# Chinese and Japanese, Thai and Lao, Burmese, and Khmer, without their punctuation.
_UNSPACED = (
    "\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uff66-\uff9f\U00020000-\U0003ffff"
    "\u0e01-\u0eff\u1000-\u1049\u1050-\u109f\u1780-\u17d3"
)
# Korean, Hebrew and Arabic have spaces, and join particles to a word.
_JOINING = "\uac00-\ud7a3\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3"
_CHARACTER = re.compile(f"[{_UNSPACED}{_JOINING}]")
_RUN = re.compile(f"[{_UNSPACED}{_JOINING}]+")
_PIECE = re.compile(rf"([{_UNSPACED}])|([^\W_{_UNSPACED}]+)")
_WORD_END = re.compile(f"(?<=[{_JOINING}])(?![{_JOINING}])")
# Hebrew and Arabic are written with their vowel signs or without, and Arabic may be stretched.
_OPTIONAL = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u065f\u0670]")
_GAP = "\u200b"
# A private character, indexed as a word, so that no phrase runs on from one word into the next.
_END = "\U0010fffd"


def as_indexed(text: str) -> str:
    if text.isascii():
        return text
    text = _OPTIONAL.sub("", unicodedata.normalize("NFC", text))
    return _RUN.sub(lambda run: _GAP + _GAP.join(run[0]) + _GAP, _WORD_END.sub(_END + _GAP, text))


def as_sought(word: str) -> str:
    """Without its end, so that it is found with any ending."""
    head, end, tail = as_indexed(word).rpartition(_END)
    return head if end and not any(map(str.isalnum, tail)) else head + end + tail


def as_written(indexed: str) -> str:
    return " ".join(indexed.replace(_GAP, "").replace(_END, "").split())


def is_by_character(text: str) -> bool:
    return not text.isascii() and bool(_CHARACTER.search(text))


def without_ending(word: str) -> str:
    """A guess, for a word that is not English: without its last letter, if enough is left."""
    word = unicodedata.normalize("NFC", word)
    is_long = len(word) >= (3 if "\uac00" <= word[-1] <= "\ud7a3" else 5)
    return word[:-1] if is_long and not word.isascii() else word


def pairs_in(text: str) -> tuple[set[str], str]:
    """Each two neighbouring characters of these scripts, which stand in for words, and the other text."""
    if text.isascii():
        return set(), text
    text = _OPTIONAL.sub("", unicodedata.normalize("NFC", text))
    pairs = {run[start : start + 2] for run in _RUN.findall(text) for start in range(len(run) - 1)}
    return pairs, _RUN.sub(" ", text)


def pieces_in(text: str) -> list[tuple[str, float]]:
    """Its words or, where no spaces mark them, its characters, each with about how much of a word it is."""
    return [
        (word, 1) if word else (character, 0.5 if character >= "\u3005" else 0.25)
        for character, word in _PIECE.findall(unicodedata.normalize("NFC", text))
    ]
