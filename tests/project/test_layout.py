"""What the layout promises, beyond import-linter's contracts."""

import ast
import re

import pytest
from harness import ROOT, message
from hypothesis import given
from hypothesis import strategies as st

import schemas
from handover.base import shell
from handover.base.config import Config
from handover.cli.common import Command
from handover.message import rules
from handover.message.reading import Message


def test_every_command_takes_json():
    others = {path: command for path, command in schemas.commands() if not isinstance(command, Command)}

    assert list(others) == [("mcp",)]
    assert [option.opts for option in others["mcp",].params] == [["--json"]]


def test_no_rule_reads_what_a_checkpoint_cuts_short():
    trees = [ast.parse(path.read_text()) for path in (ROOT / "handover/chain/rules").glob("*.py")]
    used = {node.attr for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Attribute)}

    assert "heads" in used
    assert not used & {"snapshot", "checkpoint", "recent", "recent_in_order", "ancestry", "added"}


def test_a_message_rule_that_is_added_later_sees_plain_messages_too(monkeypatch):
    for name in ("_RULES", "_FOR_PLAIN", "DEFAULT_SEVERITY"):
        monkeypatch.setattr(rules, name, getattr(rules, name).copy())
    rules._rule("later")(lambda *_: iter([("a cause", "a mend", 1)]))

    assert rules.is_plain(message(), Config())
    assert [finding.rule for finding in rules.judge_text(message(), Config(), shaped=True)] == ["later"]


PLAIN = "auth: fix it\n\nBecause it broke.\n\nThread: a\nSigned-off-by: A <a@example.com>\n"
PIECES = [
    "\n",
    " ",
    ":",
    ": ",
    "Thread: ",
    "thread:",
    "\nCloses-Thread: a b\n",
    "\nThread: a b\n",
    "A",
    "-",
    "x" * 48,
    "!",
    "\r",
    "\xa0",
    "",
]


@given(st.integers(0, len(PLAIN)), st.sampled_from([0, 1, 9, 17]))
def test_the_shortcut_for_plain_messages_changes_no_finding(place, cut):
    config = Config({"lanes": ("auth",), "subject_max": 40})
    for piece in PIECES:
        text = PLAIN[:place] + piece + PLAIN[place + cut :]
        short, long = (
            rules.judge_text(text, config, shaped=True),
            rules.judge_message(Message(text), config, shaped=True),
        )

        assert [finding.rule for finding in short] == [finding.rule for finding in long]


@pytest.mark.parametrize(
    "word", ["$(touch y)", "a=`b` c", "it's", "a\nb", "", "~", "k=", "*", "a=~", "\\", "#"]
)
def test_a_word_in_a_hint_reaches_the_command_as_it_is(plain, word):
    assert plain.paste(shell.command("printf", "[%s]", word)).stdout == f"[{word}]"


def test_no_test_imports_another():
    tests = {path: path.read_text("utf-8") for path in (ROOT / "tests").rglob("*.py")}

    assert [
        path for path, text in tests.items() if re.search(r"(?m)^ *(from|import) [\w.]*\btest_", text)
    ] == []
