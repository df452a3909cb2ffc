import json

import pytest

from handover.importer.naming import Keys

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
- ~~Rotate the key by Monday~~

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


def section(repo, text, heading="Next"):
    return take(repo, text, "--section", heading).ok()


def handovers(repo):
    return [path.read_text() for path in sorted(repo.path.glob("handovers/*/*.md"))]


def test_open_items_become_threads_and_the_rest_is_prose(repo):
    result = section(repo, HANDOFF, "Still open")

    assert repo.texts() == THREADS
    draft = repo.read(result.stdout.strip())
    for line in HANDOFF.replace("- [ ] ", "").replace("- **", "**").splitlines():
        assert not line or draft.count(line) == 1
    assert "taken  bl-177, lines 11-13: **BL-177**" in result.stderr
    assert repo.read("HANDOFF.md") == HANDOFF
    repo.commit_all().ok()


def test_alone_it_takes_only_boxes_and_lists_the_headings_and_what_to_tell_an_agent(repo):
    said = take(repo).ok().stderr

    assert list(repo.texts()) == ["write-release-notes"]
    assert "- **BL-177**: Retry the refresh," in handovers(repo)[0]
    assert (
        "  Tuesday's handoff: 4 items, 1 taken\n"
        "    Blocker resolved: 1 item\n"
        "    Still open: 2 items, 1 taken\n"
        "    Notes for the next session: 1 item\n"
    ) in said
    assert said.endswith("Import HANDOFF.md into handover with a plan, as `handover import --help` says.\n")


@pytest.mark.both_kinds
def test_a_dry_run_writes_nothing_and_json_lists_the_sections(repo):
    repo.write("HANDOFF.md", HANDOFF)

    data = repo.json("import", "HANDOFF.md", "--dry-run", "--section", "Still open")

    assert [section for section in data["sections"] if section["taken"]] == [
        {
            "heading": "Still open",
            "line": 9,
            "taken": True,
            "keys": list(THREADS),
            "items": 2,
            "items_taken": 2,
        }
    ]
    assert "- `bl-177`:" in data["markdown"]
    assert handovers(repo) == []


@pytest.mark.parametrize(
    "text",
    [
        "## Next\n\nIn order:\n\n1. Mend gate\n2) Paint fence\n3) \u2705 Dig hole\n",
        "## Next\n\n\u2022 Mend gate\n\u2022 Paint fence\n",
        "## 2. Next (this week)\n\n### Garden\n\n- Mend gate\n- Paint fence\n\n## Done\n\n- Dig hole\n",
        "## Next\n\n|Task|Done|\n|-|-|\n|Mend gate||\n|Paint fence||\n|Dig hole|[x]|\n",
        "## Next\n\n- Mend gate\n\n## Next (done)\n\n- Dig hole\n\n## Shed\n\n- [ ] Paint fence\n",
        "## Next\n\n- Dig hole\n  - [ ] Mend gate\n  - [ ] Paint fence\n-\n- [ ]\n",
        "**Next**\n- Mend gate\n- Paint fence\n\nDONE:\n- Dig hole\n",
        "## State\n\n- Done:\n  - Dig hole\n- Next:\n  - Mend gate\n  - Paint fence\n",
        "---\nnext: 1\n---\nNEXT\n====\n* Mend gate\n* Paint fence\n\n```\n- [ ] Dig hole\n```\n<!--\n-->",
        "\ufeff## Next\r\n\r\n- Mend gate\r\n- Paint fence\r\n\r\n## Closed threads\r\n- Dig hole",
    ],
)
def test_items_are_found_in_every_shape_and_only_once(repo, text):
    section(repo, text)
    [draft] = handovers(repo)
    section(repo, text)
    take(repo, text).ok()

    assert list(repo.texts()) == ["mend-gate", "paint-fence"]
    assert ("Dig hole" in draft) == ("Dig hole" in text)
    assert handovers(repo) == [draft]


@pytest.mark.parametrize(
    ("text", "thread"),
    [
        ("## Done\n\n- [x] Dig hole\n  - [ ] Mend gate\n- It is clay.\n", "Mend gate"),
        ("- [ ] Mend gate\n  - [ ] Lift it\n- [ ] ~~Dig hole~~\n", "Mend gate\n- [ ] Lift it"),
        ("> - [ ] Mend gate\n>   soon\n", "Mend gate\nsoon"),
        ("\u2610 Mend gate\n\u2611 Dig hole\n", "Mend gate"),
        ("1.\xa0[\xa0]\xa0Mend gate\n", "Mend gate"),
        ("|Task|Done|\n|-|-|\n|Mend gate|[ ]|\n|Default|[]|\n", "Mend gate; Done: [ ]"),
    ],
)
def test_an_unticked_box_is_taken_wherever_it_stands(repo, text, thread):
    take(repo, text).ok()

    assert list(repo.texts().values()) == [thread]


def test_a_section_with_no_item_is_kept_as_prose_and_named(repo):
    said = section(repo, "## Next\n\nMend gate.\n").stderr

    assert repo.texts() == {}
    assert "Mend gate." in handovers(repo)[0]
    assert "`Next` has no open list item or table row" in said


@pytest.mark.parametrize("line", ["#\xa0\xa0Our\xa0yard", "#\u202fOur yard", "\xa0#\xa0 Our\u2007yard"])
def test_a_title_may_have_no_break_spaces(repo, line):
    draft = take(repo, f"{line}\n\nIt rained.\n", "--dry-run").ok().stdout

    assert "\n# Our yard\n\nIt rained.\n" in draft


@pytest.mark.both_kinds
def test_work_that_only_sounds_done_is_taken(repo):
    items = ["None of the tests pass", "Fixed width is wrong", "Nothing checks it", "~~Two~~ Three tries"]
    section(repo, "## Next\n" + "".join(f"- {item}\n" for item in items))

    assert list(repo.texts().values()) == items


@pytest.mark.both_kinds
def test_an_id_names_an_item_unless_it_is_mentioned_in_passing(repo):
    section(
        repo, "## Next\n- Mend gate (OPS-4)\n- Paint fence (unlike OPS-5)\n- UTF-8 names\n- OPS-4 hinge\n"
    )

    assert list(repo.texts()) == ["ops-4", "paint-fence", "utf-8-names", "ops-4-hinge"]


@pytest.mark.both_kinds
def test_a_row_keeps_every_cell(repo):
    section(repo, "## Next\n\n| Id | Task | Who |\n|-|-|-|\n| OPS-4 | Mend gate | Kim | soon |\n")

    assert repo.texts() == {"ops-4": "OPS-4 Mend gate; Who: Kim; soon"}


@pytest.mark.both_kinds
def test_text_cannot_add_or_hide_an_entry(repo):
    take(
        repo, "## Next\n\n### [ ] Mend <!-- gate\n\n#### Open threads\n\n- `x`: y\n\n## Log\n\n```\nopen"
    ).ok()

    assert len(repo.texts()) == 1
    assert repo.errors() == []


@pytest.mark.both_kinds
def test_section_repeats_and_adds_to_the_boxes(repo):
    take(repo, HANDOFF, "--section", "## blocker RESOLVED", "--section", "Notes for the next session").ok()

    assert list(repo.texts()) == ["runner-disk-again", "write-release-notes", "run-make-first"]


def test_each_further_flag_moves_its_lines_out_of_the_untouched_drafts_prose(repo):
    take(repo).ok()
    section(repo, HANDOFF, "Still open")
    take(repo, HANDOFF, "--pin", "Notes for the next session").ok()
    section(repo, HANDOFF, "Blocker resolved")

    [draft] = handovers(repo)
    assert set(repo.texts()) == {*THREADS, "runner-disk-again"}
    assert [draft.count(text) for text in ("clock skew", "has disk", "Run make", "half done")] == [1, 1, 0, 1]
    assert repo.json("import", "HANDOFF.md")["path"] is None


def test_an_item_whose_part_is_a_thread_is_not_taken_again(repo):
    text = "## Next\n\n- Shed\n  - Sweep floor\n"
    section(repo, text, "Shed")

    again = repo.json("import", "HANDOFF.md", "--section", "Next")

    assert list(repo.texts()) == ["sweep-floor"]
    assert [(item["line"], item["reason"]) for item in again["doubtful"]] == [(3, "is partly taken already")]


@pytest.mark.parametrize("flags", [(), ("--dry-run",)])
def test_a_section_that_is_not_there_is_refused_and_the_hint_works(repo, flags):
    text = "# T\n\n## Kim's `$yard` notes\n\n- Mend gate\n\n## Log\n"
    result = take(repo, text, "--section", "Kims yard notes", *flags, name="my notes.md")

    assert (result.code, "\n  Log" in result.stderr) == (2, True)
    assert "taken  mend-gate" in repo.paste(result.hint).stderr
    assert len(handovers(repo)) == (0 if flags else 1)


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
    section(repo, HANDOFF, "Still open")
    repo.hand_over("-m", "Renamed", close={"bl-177": "Done."}, open={"write-release-notes": "Half written."})
    before = handovers(repo)

    assert repo.json("import", "HANDOFF.md")["path"] is None
    assert handovers(repo) == before


def test_an_edited_file_adds_only_what_is_new(repo):
    section(repo, HANDOFF, "Still open")
    take(repo, HANDOFF.replace("- [ ]", "- [ ] Mend gate\n- [ ]") + "\n## Log\n\nIt rained.\n").ok()

    [draft] = handovers(repo)
    assert list(repo.texts()) == [*THREADS, "mend-gate"]
    assert [draft.count(text) for text in ("It rained.", "Run make first.", "Tag the beta")] == [1, 1, 1]


def test_it_joins_a_draft_and_takes_no_key_that_is_in_use(repo):
    repo.hand_over(open={"bl-1": "Open.", "bl-2": "To close."})
    repo.hand_over(close={"bl-2": "Closed."})
    repo.work("bl-3")
    repo.hand_over("-m", "Mine", open={"mend-gate": "Drafted."}, commit=False)
    before = repo.texts()

    result = section(repo, "# Theirs\n\n## Next\n- BL-1 one\n- BL-2 two\n- BL-3 three\n- Mend gate\n")

    assert before.items() < repo.texts().items()
    assert {"bl-1-one", "bl-2-two", "bl-3-three"} < repo.texts().keys()
    assert len(repo.texts()) == len(before) + 4
    assert repo.states()["bl-2"] == "closed"
    assert "`bl-1` is a thread already" in result.stderr
    assert "# Mine\n\n## Theirs" in repo.read(result.stdout.strip())


@pytest.mark.both_kinds
def test_items_without_latin_letters_have_keys_that_do_not_depend_on_order(repo):
    def keys(*items):
        repo.write("HANDOFF.md", "## 待办\n" + "".join(f"- [ ] {item}\n" for item in items))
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
    assert "\x1b" not in take(repo, "## Next \x1b[2J\n\n- [ ] Mend \x1b[2J gate\n", "--dry-run").ok().output


GARDEN = "# Garden\n\n- Read PLAN.md first\n- [ ] Mend gate\n- [ ] Dig hole\n"


@pytest.mark.both_kinds
def test_the_plan_writes_what_import_would(repo):
    repo.write("HANDOFF.md", GARDEN)
    data = repo.json("import", "HANDOFF.md", "--dry-run")

    for changes in (data["plan"], data):
        result = repo.handover("new", "--changes", "-", "--dry-run", stdin=json.dumps(changes)).ok()
        assert result.stdout.split("\n---\n")[1] == data["markdown"].split("\n---\n")[1]
    assert "plan" not in repo.json("import", "HANDOFF.md")


@pytest.mark.both_kinds
def test_an_edited_plan_stands_when_the_file_is_imported_again(repo):
    repo.write("HANDOFF.md", GARDEN)
    data = repo.json("import", "HANDOFF.md", "--dry-run")
    data["plan"]["open"] = {"gate": "Mend gate"}

    repo.handover("new", "--changes", "-", stdin=json.dumps(data["plan"])).ok()
    again = repo.json("import", "HANDOFF.md")

    assert set(repo.texts()) == {"gate"}
    assert again["path"] is None
    assert [(item["line"], item["text"]) for item in again["doubtful"]] == [(5, "Dig hole")]


GUESSED = """\
# Yard

## Next steps

- Mend gate
- Dig hole

### 1. Paint fence

It peels.

## Soil

It is clay.

TODO: lime it
"""
# What import stored of that file while it still guessed.
STORED = {
    "title": "Yard",
    "open": {
        "mend-gate": "Mend gate",
        "dig-hole": "Dig hole",
        "paint-fence": "Paint fence\n\nIt peels.",
        "lime": "TODO: lime it",
    },
    "notes": """\
## Next steps

Imported as `mend-gate`, `dig-hole`. <!-- import's marks: 72419b47c0 a9a7eba861 -->

Imported as `paint-fence`. <!-- import's marks: 5537fea453 -->

## Soil

It is clay.

Imported as `lime`. <!-- import's marks: ccb3ea75d6 -->""",
}


@pytest.mark.parametrize("flags", [(), ("--section", "Next steps")])
def test_what_an_earlier_release_took_is_not_added_again(repo, flags):
    repo.write("HANDOFF.md", GUESSED)
    repo.handover("new", "--changes", "-", "--commit", stdin=json.dumps(STORED)).ok()
    repo.hand_over(close={"mend-gate": "Mended."})

    assert repo.json("import", "HANDOFF.md", *flags)["path"] is None


@pytest.mark.any_git
@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("Task 3.3: Mend the gate", "mend-gate"),
        ("**Step 2** Mend gate", "mend-gate"),
        ("**[W.I.P]** Mend gate", "mend-gate"),
        ("TODO: mend gate", "mend-gate"),
        ("Task 3.3", "task-3-3"),
        ("⏳ Mend Kim\u2019s gate", "mend-kim-gate"),
        ("Kap\u0131y\u0131 onar", "kapiyi-onar"),
        ("Straße fegen", "strasse-fegen"),
        ("Починить ворота", "pochinit-vorota"),
        ("대문 수리", "daemun-suli"),
    ],
)
def test_a_key_names_the_work(text, key):
    assert Keys(()).take(text, "abcd") == key


def test_a_further_section_keeps_what_was_typed_about_the_drafts_threads(repo):
    take(repo).ok()
    repo.handover("close", "write-release-notes", "Written.").ok()

    section(repo, HANDOFF, "Still open")

    assert repo.states() == {"bl-177": "open", "write-release-notes": "closed"}
