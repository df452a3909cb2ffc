"""What an item's own words say of it: that it is done, that it is open, or that it may be no work."""

import re

from handover.importer import words
from handover.importer.headings import CLAUSE_END, DONE_SIGN, DONE_STATE, OPEN_SIGN, unnumbered
from handover.importer.markup import label_of, plain
from handover.importer.words import caseless

UNCHECKED = re.compile(r"\[[ ~/]?\]\s+|\u2610\s*")
CHECKED = re.compile(r"\[[xX\u2713\u2714]\](?![(\[])")
_STRUCK = re.compile(r"(?:\[ \]\s*)?[*_]*(?:~~|<(?:del|s)>)(.*?)(?:~~|</(?:del|s)>)[*_]*\s*(.?)", re.DOTALL)
_NOTHING = re.compile(
    r"\W*(?:(?:none|nothing|n/?a|nil|no (?:\w+ ){0,3}?(?:blockers?|issues?|items|questions|risks|bugs"
    r"|problems|tasks|work|errors)|(?:sin|sem|keine|inga|pas de|aucun|no hay) (?:\w+ )?(?:bloque|proble|bug"
    r"|fehler|pend)[\w ]{0,24}|ningun[oa]?|nada|nenhuma?|aucune?|rien|keine|nessuno|нет|yok|없음|없습니다"
    r"|特?に?なし|暂?[无無](?:阻塞|风险)?|没有)(?: (?:is|are|blocking|blocked|open|pending|outstanding|known"
    r"|left|yet|currently|critical|major|identified|found|reported|remaining|so far|for now|right now"
    r"|at (?:the moment|present|this \w+)))*)(?:$|[.!,;\u3002]| ?[\u2014(]| - | [^\w\s]+$)"
)
_EXCEPTION = re.compile(r"\b(?:but|except|awaits?|needs?|must)\b|但")
_TAG = re.compile(
    rf"(?:^\W*|[(\[]|[-\u2013\u2014:] ){words.UNFINISHED.pattern}\.?(?:[)\]:]|\W*$| [-\u2013\u2014(])"
)
_FIELD = re.compile(
    rf"(?:{words.STATE.pattern}|notes?|important|warning|tip|goal|objective|why|reason|context|files?|location|date"
    r"|priority|effort|impact|estimate\w*(?: \w+)?|time|owner|last updated?|updated|version|problem|issue"
    r"|cause|root cause|symptoms?|fix|solution|workaround|description|details|result|expected|actual"
    r"|milestone|branch|total|progress|dependencies|current \w+|nota|проблема|решение|описание|问题|原因"
    r"|문제|원인)"
)
_ROUTINE = re.compile(
    r"(?:re-?)?read(?:ing)?\b|see\b|refer to|consult|skim|cd |git (?:pull|status|log|checkout)|\./"
    r"|tell me|(?:open|visit|go to|navigate to):? (?:https?:|localhost)|(?:review|check|open|start with"
    r"|look at) (?:the )?(?:\S+\.(?:md|txt)\b|git (?:log|status))"
    r"|(?:run:? )?(?:\S*init\.sh|(?:npm|pnpm|yarn|bun) (?:install|start|run dev|dev)(?:\W*$| to (?:start"
    r"|install)))|(?:re)?start (?:the |both )?(?:dev\w* |backend |frontend )?servers?|leer?\b|leia\b|lire\b"
    r"|прочита|阅读|先读"
)
_THIS_FILE = re.compile(
    r"(?:review|check|open|use|reference|follow|start with|look at) this (?:\S+ )?(?:file|doc|hando|note)"
)
_ADVICE = re.compile(r"(?:do not|don't|never|always|remember|note|keep in mind|be careful|avoid)\b")
_REPORT = re.compile(
    r"(?:added|created|implemented|completed|updated|verified|removed|built|wrote|finished|successfully)\b"
    r"|(?:all|everything)\b.{0,50}\b(?:complete|done|pass|work|implemented)|ready (?:for|to)\b"
    r"|(?:the )?(?:\w+ ){1,2}is (?:now |fully |feature.)?(?:complete|ready|done|live|finished)"
    r"|no \w+ \w+ (?:needed|required)"
)
_VAGUE = re.compile(
    r"(?:and )?(?:\S+ )?more\b.{0,12}$|etc\b|tbd\W*$|continue (?:\w+ ){0,2}(?:remaining|other|more"
    r"|next) \w+\W*$"
)


def unboxed(text: str) -> str:
    return text[box.end() :] if (box := UNCHECKED.match(text)) else text


def is_done_state(text: str) -> bool:
    state = caseless(plain(text))
    return bool(CHECKED.match(text) or text.startswith("~~") or DONE_STATE.match(state))


def is_open_state(text: str) -> bool:
    state = caseless(plain(text))
    return bool(OPEN_SIGN.match(state) or re.match(rf"\W*(?:{words.UNFINISHED.pattern}|open$|next$)", state))


def says_nothing(text: str) -> bool:
    state = caseless(plain(text))
    return not re.search(r"\w", state or text) or bool(
        _NOTHING.match(state) and not _EXCEPTION.search(state[:160])
    )


def is_done(markdown: str) -> bool:
    # Struck words that the sentence carries on from are a correction, not a closing.
    if struck := _STRUCK.match(markdown):
        return not (struck[2].isalnum() and len(struck[1].split()) == 1)
    text = plain(markdown)
    if is_done_state(markdown) or re.match(r"(?:DONE|FIXED|RESOLVED)\b", text):
        return True
    if UNCHECKED.match(markdown) or _may_name_a_value(text):
        return False
    _, *rest = CLAUSE_END.split(caseless(text))
    last = rest[-1].strip(" .)]\u3002") if rest else ""
    is_ticked = DONE_SIGN.search(text[-2:]) or re.search(
        rf"{DONE_SIGN.pattern} ?{words.DONE.pattern}", caseless(text)
    )
    return bool(
        is_ticked or re.fullmatch(rf"{words.DONE.pattern}(?: [\d-]+)?", last) or DONE_SIGN.match(last)
    )


def _may_name_a_value(text: str) -> bool:
    """`Add a state: completed` may be work that is finished, or say what to add."""
    last = text.rpartition(": ")[2].rstrip(".")
    return ": " in text and last.islower() and is_order(text) and bool(words.DONE.fullmatch(caseless(last)))


def is_marked_open(markdown: str) -> bool:
    """By a box, a sign such as an hourglass, or a tag such as `(planned)`."""
    if UNCHECKED.match(markdown):
        return True
    text = caseless(plain(markdown))
    tag = _TAG.search(text)
    is_tagged = tag and (tag[0].lstrip()[0] in "([" or (tag.end() == len(text) and tag.start() > 0))
    return bool(OPEN_SIGN.match(text) or OPEN_SIGN.search(text[-2:]) or is_tagged)


def is_field(markdown: str) -> bool:
    """One fact about something, such as `Owner: Kim`."""
    return bool(_FIELD.fullmatch(caseless(label_of(markdown)[0])))


def is_order(text: str) -> bool:
    """Whether it starts with an English verb of work."""
    return bool(words.VERB.match(_bare(text)))


def doubt_about(markdown: str, details: str) -> str | None:
    """Why an item that stands among open work may be none."""
    text = _bare(plain(UNCHECKED.sub("", markdown, 1)))
    if _THIS_FILE.match(text):
        return "reads as advice"
    if UNCHECKED.match(markdown):
        return None
    if _ROUTINE.match(text) or _ADVICE.match(text):
        return "reads as advice"
    if _REPORT.match(text) or _may_name_a_value(plain(markdown)):
        return "reads as done"
    if is_field(markdown) and not re.match(r"issue|problem|fix|goal", text):
        return "may be a remark"
    return "is vague" if _VAGUE.match(text) or re.fullmatch(r"`[^`]*`", details) else None


def _bare(text: str) -> str:
    return re.sub(r"^[^\w.]+", "", caseless(unnumbered(text)))
