"""What a heading or a label says of the work under it."""

import re
from enum import Enum, auto
from functools import lru_cache

from handover.importer import words
from handover.importer.words import caseless

_NUMBERING = re.compile(r"\W*?(?:\d+(?:\.\d+)+[.)]?|\d+[.)\u3001]|\d+(?= [-\u2013\u2014]))[\s\u2013\u2014-]*")
CLAUSE_END = re.compile(r"\s[-\u2013\u2014]+\s|[\u2014:;(\[]")
DONE_SIGN = re.compile(r"[\u2705\u2713\u2714\u2611]")
OPEN_SIGN = re.compile(r"[\u23f3\u231b\u2b1c\u2610\u25a1\U0001f504\U0001f6a7\U0001f532\U0001f51c]")
# Headings are decorated with arrows for their own sake.
WAITING_SIGN = re.compile(rf"(?!\U0001f504){OPEN_SIGN.pattern}")
DONE_STATE = re.compile(
    rf"\W*?(?:{DONE_SIGN.pattern}|(?:all |now |already |100% )?{words.DONE.pattern}"
    r"(?:$|[:.!,)\]]| [-\u2013\u2014(]| (?:in |on )?#?\d| ?[^\w\s]+$))"
)
_SUCCESSOR = re.compile(r"(?:(?:for|in) (?:the )?)?next (?:session|agent|time|developer)s?\W*$")
_READER = re.compile(
    r"\b(?:for|to) (?:\w+ ){0,2}(?:next|future|new) (?:(?:agent|dev(?:eloper)?|maintainer|person|self)s?\b"
    r"|(?P<time>sessions?))"
)
_CONDITION = re.compile(r"\W*(?:if|when) ")
_TO_DO_FEATURE = re.compile(r"to-?do (?:app|list \w|item \w|component|page|model|api).*")
_WANTED_DONE = re.compile(r"\b(?:to|be|of|must|should|needs?)[ -](?:be )?(?:done|complete|finished|fixed)")
_NEED = re.compile(r"\w (?:still )?needs (?!to know)\w")
_WORD = re.compile(rf"[{words.UNSPACED}]{{1,3}}|[^\W\d_]+")


class Says(Enum):
    OPEN = auto()
    MAYBE = auto()
    DONE = auto()
    ADVICE = auto()
    NOTHING = auto()


def unnumbered(heading: str) -> str:
    numbering = _NUMBERING.match(heading)
    return heading[numbering.end() :] if numbering else heading


def clauses(text: str) -> list[str]:
    return [clause.strip() for clause in CLAUSE_END.split(caseless(unnumbered(text)))]


@lru_cache(maxsize=4096)
def judge(heading: str, *, is_label: bool = False) -> Says:
    """A label is held to a stricter test, since any sentence may end with a colon."""
    first, *rest = clauses(heading)
    if _says_done(first, rest):
        return Says.DONE
    if is_for_reader(heading):
        return Says.MAYBE
    others = _other_words(first)
    firmly = _SUCCESSOR.sub("", first)
    is_aside = words.ADVICE.search(first) or words.HISTORY.search(first) or _CONDITION.match(first)
    if is_aside and not (words.OPEN.search(firmly) or words.UNFINISHED.search(first)):
        is_for_next = firmly != first or re.search(r"\b(?:required|needed|to create)\b", first)
        return Says.MAYBE if is_for_next else Says.ADVICE
    is_mixed = words.FACTS.search(first)
    if words.OPEN.search(first) and (others < 5 or not is_label):
        return Says.MAYBE if is_mixed else Says.OPEN
    if found := words.OPEN_ALONE.search(_TO_DO_FEATURE.sub("", first)):
        is_plain = re.match(
            r"pending|remaining|deferred|planned|outstanding|not |backlog|road|to |todo", found[0]
        )
        leads = not _WORD.search(first[: found.start()])
        room = 2 if is_plain or (leads and not is_label and found[0] not in ("open", "queue", "risk")) else 0
        if others <= room:
            return Says.MAYBE if is_mixed and not words.LIST_OF_WORK.search(first) else Says.OPEN
    if not is_label and words.LIST_OF_WORK.fullmatch(" ".join(_WORD.findall(first))):
        return Says.OPEN
    if any(words.OPEN.search(clause) and not _other_words(clause) for clause in rest):
        return Says.OPEN
    if found or (words.MAYBE.search(first) and others < 5):
        return Says.MAYBE if others < 5 else Says.NOTHING
    return Says.NOTHING


def is_for_reader(heading: str) -> bool:
    """`For the next developer` and `Tips for future sessions` say who should read on, and name no work."""
    first = clauses(heading)[0]
    reader = _READER.search(first)
    before = first[: reader.start()] if reader else ""
    if not reader or words.OPEN.search(before) or words.OPEN_ALONE.search(before) or "task" in before:
        return False
    return not reader["time"] or bool(words.ADVICE.search(before))


def only_admits_faults(heading: str) -> bool:
    """`Known issues` doesn't say that anyone means to mend them. `Open issues` and `Bugs` do."""
    whole = caseless(unnumbered(heading))
    rest = words.FAULTS.sub("", whole)
    return rest != whole and bool(_WORD.search(rest)) and judge(rest) is not Says.OPEN


def _says_done(first: str, rest: list[str]) -> bool:
    """`Blocker resolved` and `Next steps (done)` do; `Retry when the socket is closed` doesn't."""
    if words.UNFINISHED.search(first) or _WANTED_DONE.search(first):
        return False
    if any(words.UNFINISHED.match(clause) for clause in rest):
        return False
    if any(map(DONE_STATE.match, rest)):
        return True
    if DONE_SIGN.search(first):
        return not words.OPEN.search(first) or bool(words.DONE.search(first))
    is_order = first.startswith("complete ")
    return len(first.split()) < 5 and not is_order and bool(words.DONE.search(first))


def _other_words(clause: str) -> int:
    for known in (words.OPEN, words.OPEN_ALONE, words.RANK, words.FILLER):
        clause = known.sub(" ", clause)
    return len(_WORD.findall(clause))


def says_only_open(label: str) -> bool:
    """The strictest test, for words that lead a line, where they are often used in passing."""
    first = clauses(label)[0]
    return judge(label, is_label=True) is Says.OPEN and not _other_words(first)


def only_ranks(label: str) -> bool:
    """`High priority` and `Priority 2 (this week)` do."""
    first = clauses(label)[0]
    return bool(words.RANK.search(first)) and not _other_words(first)


def is_unfinished(heading: str) -> bool:
    """A heading that names one piece of work and gives its state: `Billing (in progress)`."""
    first, *rest = clauses(heading)
    if _NEED.search(first) and not first.startswith("what"):
        return True
    states = (clause for clause in rest if words.UNFINISHED.search(clause) or words.OPEN_ALONE.search(clause))
    return any(_other_words(clause) < 2 for clause in states) or bool(WAITING_SIGN.search(heading))
