"""The words by which people mark work as open or done, in English and Chinese."""

import re
import unicodedata

from handover.importer.source import plain

_NOT_DONE = (
    r"\b(?:not|never|to be|needs? to be|isn't|wasn't|aren't|half|partly|partially)[ -](?:yet )?"
    r"(?:done|finished|completed?|fixed|resolved|started|merged|shipped|verified|implemented)\b"
    r"|[未待](?:完成|解决|解決|修复|处理|處理|验证|实现|确认|决)"
)
_OPEN = re.compile(
    rf"{_NOT_DONE}|\b(?:open(?![ -]?source)|next(?!\.?js)|to[ -]?dos?|to do|block(?:ers?|ed|ing)|waiting"
    r"|awaiting|pending|outstanding|remain(?:s|ing)|left(?! off)|leftovers?"
    r"|deferred|postponed|parked|parking lot|on hold|later|backlog|queued?|follow[ -]?ups?|loose ends"
    r"|action items?|pick up|(?<!release )candidates|carr(?:y|ied)[ -]?(?:over|forward)"
    r"|un(?:finished|resolved|done)|incomplete|in[ -](?:progress|flight)|wip|upcoming|future work"
    r"|known (?:issues?|bugs?|problems?|gaps?)|risks?|(?:tech(?:nical)? )?debt|(?:decisions?|input) needed"
    r"|(?:should|must|to)[ -]fix(?:es)?|watch ?list|(?:immediate|urgent|priority|current|future) tasks?)\b"
    r"|待(?:[办辦做定]|用户|验收)|待?跟[进進]|后续|後續|下一步|接下来|[遗遺]留|阻塞|风险|風險|剩[余餘]|[进進]行中|已知[问問][题題]"
)
# These say "open" only when they are all that a heading says.
_BARE = re.compile(
    r"\W*(?:the )?(?:tasks?|issues|bugs|gaps?|questions|problems|priorities|roadmap|任务|问题)"
)
# These give a state wherever they stand in a heading: `Billing: decisions pending`.
_WAITING = re.compile(
    rf"{_NOT_DONE}|\b(?:pending|deferred|blocked|a?waiting|unresolved|outstanding)\b|待用户"
)
_DONE_WORDS = (
    r"(?:done|resolved|fixed|closed|completed?|finished|shipped|merged|landed|cleared|unblocked|solved"
    r"|answered|addressed|archived|cancell?ed|dropped|obsolete|superseded|won'?t (?:fix|do))"
)
_DONE_MARK = r"[\u2705\u2713\u2714\u2611]|已(?:完成|解决|解決|修复|关闭|处理|解除|合并)"
_DONE = re.compile(rf"\b{_DONE_WORDS}\b|{_DONE_MARK}")
_STATUS = re.compile(
    rf"(?:all |now )?(?:{_DONE_WORDS}|完成)(?:$|[:.!,)\]]| [-\u2013\u2014(]| (?:in |on )?#?\d)|{_DONE_MARK}"
)
# Advice for whoever comes next names the future too, but is no work.
_ADVICE = re.compile(r"\b(?:notes?|prompt|tips?|lessons?|context|references?|how to)\b|备注|提示")
_FILLER = re.compile(
    r"\b(?:what'?s?|is|are|still|also|other|and|or|for|up|the|steps?|items?|work|tasks?|questions?|issues?"
    r"|threads?|actions?|sessions?|low|immediate|current|known)\b|事[项項]|[问問][题題]|工作|建议|[与和及项]|[\W\d]"
)
_NUMBERING = re.compile(r"\W*?(?:\d+(?:\.\d+)+[.)]?|\d+[.)\u3001]|\d+(?= [-\u2013\u2014]))[\s\u2013\u2014-]*")
_CLAUSE = re.compile(r"\s[-\u2013\u2014]+\s|[\u2014:;(]")
_NOTHING = re.compile(
    r"(?:(?:none|nothing|n/?a|nil|no (?:\w+ )?(?:blockers?|issues|items|questions|risks))"
    r"(?: (?:is|blocking|blocked|open|pending|outstanding|known|left|yet|currently|so far|for now|right now"
    r"|at (?:the moment|present|this time)))*|暂?[无無](?:阻塞|风险)?|没有)(?:$|[.!,;\u3002]| ?[\u2014(]| - )"
)
_EXCEPTION = re.compile(r"\b(?:but|except|awaits?|needs?|must)\b|但")
_NEED = re.compile(r"\w (?:still )?needs (?!to know)\w")
_CHECKED = re.compile(r"\[[xX\u2713\u2714]\](?![(\[])")
_STRUCK = re.compile(r"(?:\[ \]\s*)?[*_]*(?:~~|<(?:del|s)>)(.*?)(?:~~|</(?:del|s)>)[*_]*\s*(.?)", re.DOTALL)
UNCHECKED = re.compile(r"\[ ?\]\s+|\u2610\s*")


def unnumbered(heading: str) -> str:
    numbering = _NUMBERING.match(heading)
    return heading[numbering.end() :] if numbering else heading


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("\u2019", "'").casefold().strip()


def clauses(text: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE.split(folded(unnumbered(text)))]


def says_done(heading: str) -> bool:
    """`Blocker resolved` and `Next steps (done)` do; `Next: once the fix is merged` doesn't."""
    first, *rest = clauses(heading)
    return bool(_DONE.search(re.sub(_NOT_DONE, "", first)) or any(map(_STATUS.match, rest)))


def says_open(heading: str) -> bool:
    first, *rest = clauses(heading)
    if says_done(heading) or (_ADVICE.search(first) and set(_OPEN.findall(first)) <= {"next"}):
        return False
    if _OPEN.search(first) or _BARE.fullmatch(first):
        return True
    return any(says_only_open(clause) or _WAITING.search(clause) for clause in rest)


def says_only_open(label: str) -> bool:
    """The stricter test, for a title or a label, where such words are often used in passing."""
    rest, found = _OPEN.subn("", clauses(label)[0])
    return bool(found) and not _FILLER.sub("", rest) and not says_done(label)


def only_points_elsewhere(heading: str) -> bool:
    return clauses(heading)[0] in ("references", "links", "see also", "参考")


def says_nothing(text: str) -> bool:
    return bool(_NOTHING.match(folded(text)))


def states_a_need(heading: str) -> bool:
    """A heading that is itself an item: `The parser needs a rewrite`."""
    first = clauses(heading)[0]
    return bool(_NEED.search(first)) and not first.startswith("what") and not says_done(heading)


def is_done_status(text: str) -> bool:
    return bool(_CHECKED.match(text) or _STATUS.match(folded(plain(text)).lstrip("[(")))


def is_open_item(markdown: str) -> bool:
    first = re.split(r"\n\s*(?:\n|[-*+] )", markdown, maxsplit=1)[0]
    # Struck words that the sentence carries on from are a correction, not a closing.
    if (struck := _STRUCK.match(first)) and not (struck[2].isalnum() and len(struck[1].split()) == 1):
        return False
    if box := UNCHECKED.match(first):
        return bool(first[box.end() :].strip())
    text = folded(plain(first))
    if is_done_status(first) or re.match(r"(?:DONE|FIXED|RESOLVED)\b", plain(first)):
        return False
    if _NOTHING.match(text):
        return bool(_EXCEPTION.search(text[:160]))
    last = _CLAUSE.split(text)[-1].strip(" .)\u3002")
    ends_done = re.fullmatch(rf"{_DONE_WORDS}(?: [\d-]+)?|{_DONE_MARK}", last) or text.endswith("\u2705")
    return not ends_done and bool(re.search(r"\w", text or markdown))
