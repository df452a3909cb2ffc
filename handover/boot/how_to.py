"""The rules that are turned on, and the commands that a session needs."""

from handover.base.config import Config
from handover.base.findings import OFF
from handover.base.text import one_line
from handover.boot.section import Section, record, section

_COMMANDS = [
    "This is all that a session needs. Copy what fits; KEY is any short name for the work:",
    "  handover open KEY 'What the work is.'",
    "  handover update KEY --append 'News.' --tried 'What failed, and why.' --next 'The next step.'",
    "  handover close KEY 'What closed it.' --decided 'What, and why.' --verify 'A command.'",
    "  handover new -m TITLE -m 'Prose for the next one.' --commit",
    "All three take --tried, --decided and --verify, which come back when the work's files are touched.",
]
_WITH_NOTES = ["Keep a standing rule with `handover note add SLUG -m RULE --pin`; `new --commit` commits it."]
_ITEMS = "`update` also takes `--due DATE`, `--after KEY` and `--waiting`."
_IN_COMMITS = (
    "Hand over on your work's branch. `Closes-Thread: KEY` in a commit closes it at the next handover."
)
_LOOKING_UP = (
    "To look up: `handover why FILE`, `handover next`, `handover thread KEY`, `handover search WORDS`."
)
_PRIVATE = (
    "Handovers are private here, and kept outside this repository. Keep keys, handovers and any mention of "
    "this tool out of files, commits and pull requests. Commit your work before you hand over."
)


def how_to_section(config: Config, is_private: bool, detail: int) -> Section:
    """`detail` is 0 for nothing, 1 for what no session can do without, and 2 for all."""
    rules, about_commits = ([_PRIVATE], []) if is_private else (_rules(config), [_IN_COMMITS])
    more = (
        [*(_WITH_NOTES if config.memory else []), _ITEMS, *about_commits, _LOOKING_UP] if detail > 1 else []
    )
    lines = [*rules, *_COMMANDS, *more] if detail else []
    return section("How to work here", lines, "" if detail > 1 else "commands (`handover --help`)")


def _rules(config: Config) -> list[str]:
    def is_on(rule: str) -> bool:
        return config.rules.get(rule) != OFF

    pattern = config.subject_pattern if is_on("subject-shape") else None
    subject = [
        *(["is `lane: act`"] if is_on("subject-shape") and not pattern else []),
        *(["matches the pattern below"] if pattern else []),
        *([f"has at most {config.subject_max} characters"] if is_on("subject-length") else []),
    ]
    sentences = [
        *([f"A commit's subject {' and '.join(subject)}."] if subject else []),
        *(["A commit needs a body that says why."] if is_on("missing-body") else []),
        "End a commit's message with `Thread: KEY` (or `Thread: none`)."
        if is_on("missing-thread")
        else "A commit may name its thread with `Thread: KEY`.",
    ]
    settings = [f"Pattern: {pattern}"] if pattern else []
    if config.lanes and is_on("unknown-lane"):
        settings.append(f"Lanes: {one_line(', '.join(config.lanes), 400)}")
    return [" ".join(sentences), *record(*settings)]
