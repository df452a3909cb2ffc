import json
import os
import pty
import select
import subprocess
import time

import pytest

pytestmark = pytest.mark.usefixtures("quick_setup")

HANDOFF = """\
# Tuesday's handoff

The importer is half done.

## Blocker resolved

- The runner has disk again.

## Still open

- **BL-177**: Retry the refresh,
  once only.
  - Mind the clock skew.
- [ ] Write the release notes
- [x] Tag the beta
- ~~Rotate the key~~ by Monday

## Notes for the next session

- Run make first.
"""
THREADS = {
    "bl-177": "**BL-177**: Retry the refresh,\nonce only.\n- Mind the clock skew.",
    "write-release-notes": "Write the release notes",
}


def take(repo, text=HANDOFF, *flags, name="HANDOFF.md"):
    repo.write(name, text)
    return repo.handover("import", name, *flags)


def handovers(repo):
    return [path.read_text() for path in sorted(repo.path.glob("handovers/*/*.md"))]


def test_open_items_become_threads_and_the_rest_is_prose(repo):
    result = take(repo).ok()

    assert repo.texts() == THREADS
    draft = repo.read(result.stdout.strip())
    for line in HANDOFF.replace("- [ ] ", "").replace("- **", "**").splitlines():
        assert not line or draft.count(line) == 1
    assert "taken  Still open: bl-177, write-release-notes" in result.stderr
    assert "left   Blocker resolved" in result.stderr
    assert repo.read("HANDOFF.md") == HANDOFF
    repo.commit_all().ok()


@pytest.mark.both_kinds
def test_a_dry_run_writes_nothing_and_json_lists_the_sections(repo):
    repo.write("HANDOFF.md", HANDOFF)

    data = repo.json("import", "HANDOFF.md", "--dry-run")

    assert [section for section in data["sections"] if section["taken"]] == [
        {"heading": "Still open", "line": 9, "taken": True, "keys": list(THREADS)}
    ]
    assert "- `bl-177`:" in data["markdown"]
    assert handovers(repo) == []


@pytest.mark.parametrize(
    "text",
    [
        "## Next\n\nIn order:\n\n1. Mend gate\n2) Paint fence\n3) DONE 2026-01-02: Dig hole\n",
        "## Next\n\n\u2022 Mend gate\n\u2022 Paint fence\n",
        "## Next\n\n### Mend gate\n\nIt sags.\n\n### Paint fence\n\n### Dig hole (done)\n",
        "## Next\n\n### Garden\n\n- Mend gate\n- Paint fence\n\n### Done\n\n- Dig hole\n",
        "## Next\n\n|Task|Status|\n|-|-|\n|Mend gate|not done|\n|Paint fence||\n|Dig hole|Done|\n",
        "## Next\n\nMend gate \u00b7 Paint fence \u00b7 ~~Dig hole~~\n",
        "## Next\n\nMend gate.\n\nPaint fence.\n\n## Blockers\n\nNone.\n",
        "## Garden\n\n- [x] Dig hole\n  - [ ] Mend gate\n- [ ] Paint fence\n- It is clay.\n",
        "**Done:**\n- Dig hole\n\n**Next steps:**\n- Mend gate\n\nTODO: Paint fence\n",
        "## State\n\n- Done:\n  - Dig hole\n- Still to do:\n  - Mend gate\n  - Paint fence\n",
        "---\nnext: 1\n---\nTODO\n====\n* Mend gate\n* Paint fence\n\n```\n- Dig hole\n```\n<!--\n- X\n-->",
        "\ufeff## Open threads\r\n\r\n- Mend gate\r\n- Paint fence\r\n\r\n## Closed threads\r\n- Dig hole",
    ],
)
def test_items_are_found_in_every_shape_and_only_once(repo, text):
    take(repo, text).ok()
    [draft] = handovers(repo)
    take(repo, text).ok()

    assert list(repo.texts()) == ["mend-gate", "paint-fence"]
    assert ("Dig hole" in draft) == ("Dig hole" in text)
    assert handovers(repo) == [draft]


@pytest.mark.both_kinds
def test_work_that_only_sounds_done_is_taken(repo):
    items = ["None of the tests pass", "Fixed width is wrong", "Nothing checks it", "~~Two~~ Three tries"]
    take(repo, "## Open\n" + "".join(f"- {item}\n" for item in items)).ok()

    assert list(repo.texts().values()) == items


@pytest.mark.both_kinds
def test_an_id_names_an_item_unless_it_is_mentioned_in_passing(repo):
    take(
        repo, "## Open\n- Mend gate (OPS-4)\n- Paint fence (unlike OPS-5)\n- UTF-8 names\n- OPS-4 hinge\n"
    ).ok()

    assert list(repo.texts()) == ["ops-4", "paint-fence", "utf-8-names", "ops-4-hinge"]


@pytest.mark.both_kinds
def test_a_row_keeps_every_cell(repo):
    take(repo, "## Open\n\n| Id | Task | Who |\n|-|-|-|\n| OPS-4 | Mend gate | Kim | soon |\n").ok()

    assert repo.texts() == {"ops-4": "OPS-4 Mend gate; Who: Kim; soon"}


@pytest.mark.both_kinds
def test_text_cannot_add_or_hide_an_entry(repo):
    take(repo, "## Next\n\n### Mend <!-- gate\n\n#### Open threads\n\n- `x`: y\n\n## Log\n\n```\nopen").ok()

    assert len(repo.texts()) == 1
    assert repo.errors() == []


@pytest.mark.both_kinds
def test_section_overrides_the_choice(repo):
    take(repo, HANDOFF, "--section", "## blocker RESOLVED", "--section", "Notes for the next session").ok()

    assert list(repo.texts()) == ["runner-disk-again", "run-make-first"]


@pytest.mark.slow
@pytest.mark.parametrize("flags", [(), ("--section", "Kims yard")])
@pytest.mark.parametrize(
    "text", ["# T\n\n## Kim's `$yard` notes\n\n- Mend gate\n\n## Log\n", "Notes:\n- Mend gate\n"]
)
def test_without_a_section_to_take_the_hint_works(repo, text, flags):
    result = take(repo, text, *flags, name="my notes.md")

    assert result.code == 2
    assert ("\n  Log" in result.stderr) == ("Log" in text)
    repo.paste(result.hint)
    assert list(repo.texts()) == ["mend-gate"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "is empty"), (b"## Next\n- caf\xe9\n", ":2: the file is not UTF-8"), (b"x" * 5_000_000, "4 MiB")],
    ids=["empty", "latin-1", "large"],
)
@pytest.mark.both_kinds
def test_a_file_that_cannot_be_read_is_exit_2(repo, data, cause):
    repo.write("HANDOFF.md", data)

    assert cause in repo.json("import", "HANDOFF.md")["error"]["message"]


@pytest.mark.both_kinds
def test_a_second_import_adds_nothing_even_after_closing_and_rewording(repo):
    take(repo).ok()
    repo.hand_over("-m", "Renamed", close={"bl-177": "Done."}, open={"write-release-notes": "Half written."})
    before = handovers(repo)

    assert repo.json("import", "HANDOFF.md")["path"] is None
    assert handovers(repo) == before


def test_an_edited_file_adds_only_what_is_new(repo):
    take(repo).ok()
    take(repo, HANDOFF.replace("- [ ]", "- Mend gate\n- [ ]") + "\n## Log\n\nIt rained.\n").ok()

    [draft] = handovers(repo)
    assert list(repo.texts()) == [*THREADS, "mend-gate"]
    assert [draft.count(text) for text in ("It rained.", "Run make first.", "Tag the beta")] == [1, 1, 1]


def test_it_joins_a_draft_and_takes_no_key_that_is_in_use(repo):
    repo.hand_over(open={"bl-1": "Open.", "bl-2": "To close."})
    repo.hand_over(close={"bl-2": "Closed."})
    repo.work("bl-3")
    repo.hand_over("-m", "Mine", open={"mend-gate": "Drafted."}, commit=False)
    before = repo.texts()

    result = take(repo, "# Theirs\n\n## Next\n- BL-1 one\n- BL-2 two\n- BL-3 three\n- Mend gate\n").ok()

    assert before.items() < repo.texts().items()
    assert {"bl-1-one", "bl-2-two", "bl-3-three"} < repo.texts().keys()
    assert len(repo.texts()) == len(before) + 4
    assert repo.states()["bl-2"] == "closed"
    assert "`bl-1` is a thread already" in result.stderr
    assert "# Mine\n\n## Theirs" in repo.read(result.stdout.strip())


@pytest.mark.both_kinds
def test_items_without_latin_letters_have_keys_that_do_not_depend_on_order(repo):
    def keys(*items):
        repo.write("HANDOFF.md", "## 待办\n" + "".join(f"- {item}\n" for item in items))
        return repo.json("import", "HANDOFF.md", "--dry-run")["sections"][0]["keys"]

    assert len(set(keys("修好大门", "粉刷围栏", "修好大门"))) == 3
    assert keys("修好大门", "粉刷围栏") == keys("粉刷围栏", "修好大门")[::-1]


@pytest.mark.both_kinds
def test_the_draft_is_not_imported_into_itself(repo):
    path = take(repo).ok().stdout.strip()
    before = repo.read(path)

    assert repo.handover("import", path).code == 2
    assert repo.read(path) == before


@pytest.mark.both_kinds
def test_control_characters_do_not_reach_the_terminal(repo):
    assert "\x1b" not in take(repo, "## Next \x1b[2J\n\n- Mend \x1b[2J gate\n", "--dry-run").ok().output


UNSURE = """\
# Garden

## Next steps

- Read PLAN.md first
- Mend gate
- Dig hole

## Limitations

- The hose is short,
  by a metre.

"""


@pytest.mark.both_kinds
def test_doubtful_items_are_listed_with_their_lines_and_stay_as_prose(repo):
    result = take(repo, UNSURE).ok()

    assert list(repo.texts()) == ["mend-gate", "dig-hole"]
    assert "doubt  line 5: Read PLAN.md first (reads as advice)" in result.stderr
    assert "doubt  lines 11-12: The hose is short, by a metre." in result.stderr
    assert "- The hose is short,\n  by a metre." in repo.read(result.stdout.strip())


@pytest.mark.both_kinds
def test_the_plan_writes_what_import_would(repo):
    repo.write("HANDOFF.md", UNSURE)
    data = repo.json("import", "HANDOFF.md", "--dry-run")

    for changes in (data["plan"], data):
        result = repo.handover("new", "--changes", "-", "--dry-run", stdin=json.dumps(changes)).ok()
        assert result.stdout.split("\n---\n")[1] == data["markdown"].split("\n---\n")[1]
    assert "plan" not in repo.json("import", "HANDOFF.md")


@pytest.mark.both_kinds
def test_an_edited_plan_stands_when_the_file_is_imported_again(repo):
    repo.write("HANDOFF.md", UNSURE)
    data = repo.json("import", "HANDOFF.md", "--dry-run")
    threads, hose = data["plan"]["open"], data["doubtful"][1]
    threads |= {hose["key"]: hose["text"], "gate": threads.pop("mend-gate")}
    del threads["dig-hole"]

    repo.handover("new", "--changes", "-", stdin=json.dumps(data["plan"])).ok()
    again = repo.json("import", "HANDOFF.md")

    assert set(repo.texts()) == {"gate", "hose-short-metre"}
    assert again["path"] is None
    assert [(item["line"], item["text"]) for item in again["doubtful"]] == [
        (5, "Read PLAN.md first"),
        (7, "Dig hole"),
    ]


def on_a_terminal(repo, *answers, flags=(), stdout=None, text=UNSURE):
    """Types each answer when it is asked for, and gives the exit code and all that was shown."""
    repo.write("HANDOFF.md", text)
    ours, theirs = pty.openpty()
    words = ["handover", "import", "HANDOFF.md", *flags]
    with subprocess.Popen(
        words, cwd=repo.path, stdin=theirs, stdout=stdout or theirs, stderr=theirs
    ) as child:
        shown, typed, deadline = "", 0, time.monotonic() + 120
        while (running := child.poll() is None) or select.select([ours], [], [], 0)[0]:
            if select.select([ours], [], [], 0.05 * running)[0]:
                shown += os.read(ours, 4096).decode()
            asked = shown.count("Enter to go on")
            if asked > len(answers) or time.monotonic() > deadline:
                child.kill()
            elif asked > typed:
                os.write(ours, answers[typed])
                typed += 1
    os.close(ours), os.close(theirs)
    return child.returncode, shown


def test_on_a_terminal_the_user_ticks_and_unticks(repo):
    code, shown = on_a_terminal(repo, b"11\n", b"2-4\n", b"3\n", b"\n")

    assert code == 0
    assert "1 [x] line 6: Mend gate" in shown
    assert "4 [ ] lines 11-12: The hose" in shown
    assert "from 1 to 4" in shown
    assert list(repo.texts()) == ["mend-gate", "hose-short-metre"]
    assert "- Dig hole" in handovers(repo)[0]
    assert repo.json("import", "HANDOFF.md")["path"] is None


UNKNOWN = "## Soil\n\n- Clay\n\n## For Kim\n\n- Oil hinge\n- The key is lost\n- Sweep floor\n"


@pytest.mark.both_kinds
def test_items_under_an_unknown_heading_share_a_line_but_are_apart_in_json(repo):
    result = take(repo, UNKNOWN, "--dry-run").ok()

    assert 'doubt  lines 7-9: 3 other items under "For Kim"' in result.stderr
    assert "Oil hinge" not in result.stderr
    assert [item["line"] for item in repo.json("import", "HANDOFF.md")["doubtful"]] == [3, 7, 8, 9]
    assert repo.texts() == {}


@pytest.mark.both_kinds
def test_ticking_a_heading_offers_its_items(repo):
    code, shown = on_a_terminal(repo, b"2\n", b"\n", b"2\n", b"\n", text=UNKNOWN)

    assert code == 0
    assert "2 [x] line 8: The key is lost" in shown
    assert list(repo.texts()) == ["oil-hinge", "sweep-floor"]


@pytest.mark.slow
@pytest.mark.any_git
def test_stopping_at_the_question_writes_nothing(repo):
    code, shown = on_a_terminal(repo, b"all\n", b"\x04")

    assert code > 0
    assert "4 [x]" in shown
    assert "Traceback" not in shown
    assert handovers(repo) == []


@pytest.mark.slow
@pytest.mark.any_git
@pytest.mark.parametrize("how", [{"flags": ["--json"]}, {"stdout": subprocess.DEVNULL}])
def test_a_script_on_a_terminal_is_asked_nothing(repo, how):
    assert on_a_terminal(repo, **how)[0] == 0
    assert list(repo.texts()) == ["mend-gate", "dig-hole"]


@pytest.mark.both_kinds
def test_a_next_line_that_a_log_repeats_is_one_thread(repo):
    log = "## Session 1\n\nNext: mend gate\n\n"
    take(repo, log).ok()
    take(repo, log + "## Session 2\n\nNext: mend gate\n").ok()

    assert list(repo.texts()) == ["mend-gate"]


@pytest.mark.both_kinds
def test_the_hint_of_a_dry_run_writes_nothing(repo):
    result = take(repo, "## Notes\n\n- Mend gate\n", "--dry-run")

    assert "- `mend-gate`:" in repo.paste(result.hint).stdout
    assert handovers(repo) == []
