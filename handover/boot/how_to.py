"""The rules that are turned on, and the commands that a session needs."""

from handover.base.config import Config
from handover.base.findings import OFF
from handover.base.text import one_line
from handover.boot.section import Section, record, section

_COMMANDS = [
    "Record changes as you go: `handover open KEY TEXT`, `handover update KEY --append TEXT`, "
    "`handover close KEY WHY`.",
    "`open` and `update` take `--next 'THE NEXT STEP'`, `--due YYYY-MM-DD`, `--after KEY` and `--waiting`; "
    "`--clear NAME` removes one.",
    "End the session with `handover new -m TITLE --commit`; `--notes FILE` adds prose for the next one.",
]
_WITH_NOTES = ["Keep a standing rule with `handover note add SLUG -m RULE --pin`; `new --commit` commits it."]
_MORE = [
    "If work stays on a branch, hand over on that branch. Sessions on other branches are told of it.",
    "`Closes-Thread: KEY` at the end of a commit's message has the next handover close that thread.",
    "To look things up: `handover next`, `handover thread KEY`, `handover search WORDS`, "
    "`handover changes`, `handover show`.",
    "A thread is a piece of unfinished work. It is pending if commits name it and no handover lists it yet.",
]


def how_to_section(config: Config, detail: int) -> Section:
    """`detail` is 0 for nothing, 1 for what no session can do without, and 2 for all."""
    more = [*(_WITH_NOTES if config.memory else []), *_MORE] if detail > 1 else []
    lines = [*_rules(config), *_COMMANDS, *more] if detail else []
    return section("How to work here", lines, "" if detail > 1 else "commands (`handover --help`)")


def _rules(config: Config) -> list[str]:
    def is_on(rule: str) -> bool:
        return config.rules.get(rule) != OFF

    pattern = config.subject_pattern if is_on("subject-shape") else None
    subject = [
        *["is `lane: act`"] * (is_on("subject-shape") and not pattern),
        *["matches the pattern below"] * bool(pattern),
        *[f"has at most {config.subject_max} characters"] * is_on("subject-length"),
    ]
    sentences = [
        *[f"A commit's subject {' and '.join(subject)}."] * bool(subject),
        *["A commit needs a body that says why."] * is_on("missing-body"),
        "End a commit's message with `Thread: KEY` (or `Thread: none`)."
        if is_on("missing-thread")
        else "A commit may name its thread with `Thread: KEY`.",
    ]
    settings = [f"Pattern: {pattern}"] if pattern else []
    if config.lanes and is_on("unknown-lane"):
        settings.append(f"Lanes: {one_line(', '.join(config.lanes), 400)}")
    return [" ".join(sentences), *record(*settings)]
