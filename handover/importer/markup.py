"""Markdown as people type it: its blocks, each with its lines."""

import re
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.tree import SyntaxTreeNode as Block

# Markers that a reader takes for a list's, and CommonMark doesn't.
_LOOSE_MARKER = r"(?:[\u2022\u25e6\u25aa\u2013\u30fb\u2192]\s*|\d{1,3}[\u3001\uff09]\s*|-?(?=\[[ xX~]\]\s))"
_STATE_SIGN = r"[\u2705\u2713\u2714\u2717\u274c\u23f3\u2b1c\u2610\u2611\u25a1\u26a0\U0001f504\U0001f6a7]"
_LOOSE_BULLET = re.compile(rf"^([ \t]*+)(?:{_LOOSE_MARKER}|(?={_STATE_SIGN}.*[^:*]$))")
_LOOSE_HEADING = re.compile(r"^(#{2,6}+)(?=\S)")
_RULED_HEADING = re.compile(r"^(?:={2,}+|-{3,}+|\u2550{2,}+) (?=.*\w)([^=|]{1,200}) [-=\u2550]{2,}$")
_DOUBLE_RULE = re.compile(r"[=\u2550\u2501]{4,}")
_DASHES = re.compile("-{3,}")
_SINGLE_RULE = re.compile(r"\u2500{4,}")
MARKER = re.compile(rf"\s*+(?:(?:[-*+]|\d{{1,9}}[.)])(?:[ \t]+|$)|{_LOOSE_MARKER})")
UNTICKED = re.compile(r"\[[\s~/]?\]\s+|\[ \]$|\u2610\s*")
TICKED = re.compile(r"\[[xX\u2713\u2714]\](?![(\[])|[\u2705\u2713\u2714\u2611]")
# Editors and chat programs put these where a space was typed, and Markdown takes them for letters.
NO_BREAK = str.maketrans("\xa0\u2007\u202f", "   ")

_NUMBERING = re.compile(
    r"^\W*?(?:\d+(?:\.\d+)+[.)]?|\d+[.)\u3001]|\d+(?= [-\u2013\u2014]))[\s\u2013\u2014-]*"
)
ONLY_BOLD = re.compile(r"[^\w*`\[]{0,4}(\*\*|__)(?:(?!\1).){1,120}\1")
_FIELD = re.compile(
    r"[^\w\s]{0,2} ?(?:\*\*[^*]{1,60}(?::\*\*|\*\*:|\*\*$)|\[.*\]$"
    r"|[^\W\da-z_][^\s:.,]*(?: [^\s:.,]+){0,5}(?::\s|:$|\uff1a))"
)


def _starts_a_block(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """Ends a paragraph where a reader would: at a line such as `NEXT:`, and at a list that starts past 1."""
    if not silent:
        return False
    text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
    if state.sCount[line] == 0 and _FIELD.match(text):
        return True
    return bool(MARKER.match(text)) and state.src[state.eMarks[line - 1] - 1] == ":"


_INLINE = MarkdownIt("commonmark").enable("strikethrough")
# Inline parsing is most of the cost. In a text file, what is indented is a list more often than code.
_BLOCKS = MarkdownIt("commonmark").enable("table").disable(["inline", "code"])
_BLOCKS.block.ruler.before("lheading", "field", _starts_a_block, {"alt": ["paragraph"]})


def blocks_of(lines: list[str]) -> list[Block]:
    regular = [_regular(line.translate(NO_BREAK)) for line in lines]
    for number, line in enumerate(regular):
        if _DOUBLE_RULE.fullmatch(line):
            is_banner = number + 2 < len(lines) and lines[number + 1] and lines[number + 2] == lines[number]
            above = regular[number - 1] if number else ""
            is_overline = not above or (is_banner and (number < 2 or regular[number - 2]))
            regular[number] = "" if is_overline else "===="
        elif _DASHES.fullmatch(line) and _is_under_text(regular[max(number - 2, 0) : number], line):
            regular[number] = "***"
    return Block(_BLOCKS.parse("\n".join(regular))).children


def _is_under_text(above: list[str], rule: str) -> bool:
    """CommonMark makes a heading of any paragraph above dashes. A writer underlines one line, to its end."""
    is_paragraph = len(above) == 2 and all(re.search(r"\w", line) and line[0] != "#" for line in above)
    return is_paragraph and abs(len(rule) - len(above[1])) > 3


def _regular(line: str) -> str:
    if _SINGLE_RULE.fullmatch(line):
        return "----"
    return _RULED_HEADING.sub(r"## \1", _LOOSE_HEADING.sub(r"\1 ", _LOOSE_BULLET.sub(r"\1- ", line)))


def lines_of(block: Block) -> range:
    return range(*block.map or (0, 0))


def text_of(block: Block) -> str:
    """The Markdown of a paragraph or a heading."""
    return block.children[0].content


def is_list(block: Block) -> bool:
    return block.type in ("bullet_list", "ordered_list")


@lru_cache(maxsize=256)
def plain(markdown: str) -> str:
    """How the start of some Markdown reads, on one line."""
    tokens = _INLINE.parseInline(markdown[:600])[0].children or []
    words = (" " if t.type.endswith("break") else t.content for t in tokens if t.type != "html_inline")
    return " ".join("".join(words).split())


def unnumbered(heading: str) -> str:
    return _NUMBERING.sub("", heading)
