"""The gates, the boot load, archiving, search, lint and purge."""

import datetime
import hashlib

import pytest
from harness import Repo, slow

TODAY = datetime.datetime.now(datetime.UTC).date()


def days_ago(days):
    return str(TODAY - datetime.timedelta(days=days))


@pytest.mark.parametrize(
    ("damage", "rule"),
    [
        ("rm memory/fact_a.md", "deleted-note"),
        ("sed -i.bak s/add/sub/ memory/log.md && rm memory/*.bak", "rewritten-log"),
        *slow(("rm memory/log.md", "rewritten-log")),
    ],
)
@pytest.mark.parametrize("gate", ["commit", *slow("push")])
def test_the_gates_refuse_a_loss_and_the_hint_mends_it(notes, server, damage, rule, gate):
    notes.add_note("a")
    notes.commit_all().ok()
    notes.paste(damage)
    assert notes.errors() == [rule]
    attempt = notes.commit_all
    if gate == "push":
        notes.commit_all(verify=False)
        assert notes.errors("origin/main..") == [rule]
        attempt = lambda: notes.run("git", "push")  # noqa: E731

    result = attempt()

    assert result.refused_by == [rule]
    notes.paste(result.hint, cwd="memory")
    attempt().ok()


@pytest.mark.slow
def test_merging_anothers_deletion_is_not_refused(notes):
    notes.add_note("a")
    notes.commit_all().ok()
    notes.switch("-c", "side")
    notes.work("none")
    notes.switch("main")
    notes.git("rm", "memory/fact_a.md")
    notes.commit(verify=False)
    notes.switch("side")

    assert notes.run("git", "merge", "--no-edit", "main").code == 0


def test_the_boot_load_has_pins_then_what_is_relevant(notes):
    notes.hand_over(open={"token-refresh": "Clock skew remains."})
    notes.add_note("rules", "House rules", "--pin", "--text", "\n".join(f"Rule {n}." for n in range(100)))
    notes.add_note("skew", "Clocks drift on laptops")
    notes.add_note("linked", "Nothing in common", "--thread", "token-refresh")
    notes.add_note("lunch", "Soup on Fridays")
    notes.note("journal", "The refresh failed twice")
    notes.note("journal", "Watered plants")

    text = notes.handover("boot").ok().stdout

    parts = [
        "House rules",
        "Rule 78.",
        "](memory/fact_linked.md)",
        "Clocks drift",
        "failed twice",
        "21 lines of pinned",
    ]
    assert sorted(parts, key=text.index) == parts
    assert not any(part in text for part in ("Rule 79.", "Soup", "plants"))


def test_archive_moves_cold_notes_with_origin_and_hash(notes):
    cold = notes.write("memory/fact_cold.md", f"---\nupdated: {days_ago(91)}\n---\nA walrus.\n").read_bytes()
    notes.write("memory/fact_warm.md", f"---\nupdated: {days_ago(89)}\n---\nWarm.\n")
    notes.write("memory/fact_pinned.md", f"---\nupdated: {days_ago(200)}\npinned: true\n---\nPinned.\n")
    notes.write("memory/undated.md", "Only git knows its age.\n")
    notes.commit_all(env={"GIT_AUTHOR_DATE": f"{days_ago(100)}T12:00Z"}).ok()
    assert notes.note("archive", "--dry-run").count("->") == 2
    assert notes.git("status", "--porcelain") == ""

    notes.note("archive")

    assert notes.slugs() == ["pinned", "warm"]
    archived = notes.read(f"memory/archive/{TODAY:%Y-%m}/fact_cold.md")
    assert "origin: fact_cold.md" in archived
    assert hashlib.sha256(cold).hexdigest() in archived
    assert [len(notes.json("note", "search", "walrus", *flags)["results"]) for flags in ([], ["--all"])] == [
        0,
        1,
    ]
    notes.commit_all().ok()
    assert notes.errors("HEAD") == []


def test_days_roll_into_weeks_and_weeks_into_highlights(notes):
    for day in ("2020-01-06", "2020-01-07", days_ago(1)):
        notes.write(f"memory/journal/{day}.md", f"- Entry of {day}\n")
    notes.commit_all().ok()

    notes.note("archive")
    assert notes.read("memory/journal/2020-W02.md").count("- Entry") == 2
    notes.edit("memory/journal/2020-W02.md", "- Entry of 2020-01-07", "- Condensed")
    notes.commit_all().ok()
    notes.note("archive")

    assert sorted(path.name for path in notes.path.glob("memory/journal/*")) == [
        f"{days_ago(1)}.md",
        "highlights.md",
    ]
    assert "- Condensed" in notes.read("memory/journal/highlights.md")
    assert notes.read("memory/archive/journal/2020-01-07.md") == "- Entry of 2020-01-07\n"
    notes.commit_all().ok()
    assert notes.errors("HEAD") == notes.json("note", "lint")["findings"] == []


def test_merge_folds_and_leaves_a_pointer(notes):
    notes.add_note("one", "First", "--tag", "a")
    notes.add_note("two", "Second", "--tag", "b", "--text", "Its detail")
    notes.commit_all().ok()

    notes.note("merge", "two", "--into", "one")

    [note] = notes.json("note", "list")["notes"]
    assert (note["tags"], note["text"].endswith("Second\n\nIts detail")) == (["a", "b"], True)
    assert "](fact_one.md)" in notes.note("show", "two")
    notes.commit_all().ok()


def found(repo, *words):
    return [hit["path"].rpartition("/")[2] for hit in repo.json("note", "search", *words)["results"]]


def test_search_is_ranked_fresh_and_survives_its_index(notes, sealed):
    notes.add_note("both", "Retrying the café upload")
    notes.add_note("one", "Upload limits", "--private", "--text", "配置校验")
    notes.note("journal", "A zebra")
    handover = notes.hand_over(open={"a": "A giraffe."})

    assert found(notes, "retry", "cafe upload") == ["fact_both.md", "fact_one.md"]
    assert (found(notes, "zebra"), found(notes, "giraffe"), found(notes, "校验")) == (
        [f"{TODAY}.md"],
        [f"{handover}.md"],
        ["fact_one.md"],
    )
    notes.edit("memory/fact_both.md", "upload", "import")
    assert found(notes, "upload") == ["fact_one.md"]
    [index] = sealed.rglob("*.sqlite")
    index.write_bytes(b"damaged" * 999)
    assert found(notes, "import") == ["fact_both.md"]


@pytest.mark.parametrize(
    "query",
    ['port"', "port AND", "NEAR(port", "-port*", "title:port ^", "port'; DROP TABLE files--", "port " * 999],
)
@pytest.mark.slow
def test_any_text_is_a_valid_query(notes, query):
    notes.add_note("a", "The title port, near port")

    assert found(notes, query) == ["fact_a.md"]
    assert found(notes, '"*') == found(notes, " ") == []


def test_lint_reports_each_kind_and_edits_nothing(notes):
    notes.add_note("expired", "Was true", "--expires", days_ago(1))
    notes.add_note(
        "pinned", "Hot", "--pin", "--text", "[gone](absent.md), [web](https://example.com), `[[code]]`"
    )
    notes.edit("memory/fact_pinned.md", f"pinned: {TODAY}", f"pinned: {days_ago(31)}")
    notes.note("update", "expired", "-m", "Claimed", env={"GIT_AUTHOR_EMAIL": "other@example.com"})
    notes.edit(next(notes.path.glob("memory/claims/*")), f'"on": "{TODAY}"', f'"on": "{days_ago(15)}"')
    notes.add_note("me", "Takes insulin before every long meeting", type="user")
    notes.add_note("twin-a", "Deploys need approval from two separate reviewers")
    notes.add_note("twin-b", "Deploys always need approval from two separate reviewers")
    notes.write("memory/fact_by-hand.md", "He takes insulin before\nevery long meeting.\nAKIA" + "A1" * 8)
    notes.write("memory/journal/2026-01-05.md", "- x\n" * 51)
    notes.write("memory/journal/2026-W01.md", "- x\n" * 31)
    for number in range(51):
        notes.write(f"memory/project_{number}.md", "x")
    notes.commit_all(verify=False).ok()

    report = notes.json("note", "lint")

    assert sorted((f["rule"], f["path"][7:]) for f in report["findings"] if "project_" not in f["path"]) == [
        ("broken-note-link", "fact_pinned.md"),
        ("expired-note", "fact_expired.md"),
        ("likely-secret", "fact_by-hand.md"),
        ("near-duplicate", "fact_twin-b.md"),
        ("note-limit", ""),
        ("note-limit", "journal/2026-01-05.md"),
        ("note-limit", "journal/2026-W01.md"),
        ("old-claim", "fact_expired.md"),
        ("old-pin", "fact_pinned.md"),
        ("private-text", "fact_by-hand.md"),
        ("unindexed-note", "fact_by-hand.md"),
    ]
    assert (report["ok"], "AKIA" in str(report), notes.git("status", "--porcelain")) == (False, False, "")


@pytest.mark.any_git
def test_private_text_is_noticed_in_scripts_without_spaces(notes):
    notes.add_note("copy", "他说每个星期三下午都要去医院看心脏病")
    notes.add_note("copy-short", "听说他家里养了两只猫和狗呢")
    notes.add_note("copy-thai", "เขาต้องไปพบแพทย์ที่โรงพยาบาลทุกวันพุธ")
    notes.add_note("doctor", "我每个星期三下午都要去医院看心脏科医生", "--private")
    notes.add_note("thai", "ฉันต้องไปพบแพทย์ที่โรงพยาบาลทุกวันพุธตอนบ่าย", "--private")
    notes.add_note("short", "家里养了两只猫和狗", "--private")
    notes.add_note("chance", "会议在每个星期三下午举行 ประชุมทุกวันพุธตอนบ่าย")

    findings = notes.json("note", "lint")["findings"]

    assert [f["path"] for f in findings if f["rule"] == "private-text" and "fact_" in f["path"]] == [
        f"memory/fact_{slug}.md" for slug in ("copy-short", "copy-thai", "copy")
    ]


def test_purge_lists_then_removes_and_says_what_remains(notes, sealed, tmp_path):
    notes.add_note("ask-jo-zyx", "Ask Jo Zyx", "--text", "Only JO\nZYX knows")
    notes.note(
        "update", "ask-jo-zyx", "-m", "Claim about Jo Zyx", env={"GIT_AUTHOR_EMAIL": "other@example.com"}
    )
    notes.add_note("mine", "I like Jo Zyx", "--private")
    notes.note("journal", "Met Jo Zyx")
    notes.commit_all().ok()
    notes.note("search", "zyx")
    assert "journal/" in notes.note("purge", "Jo Zyx")
    assert notes.git("status", "--porcelain") == ""

    said = notes.note("purge", "Jo Zyx", "--yes")

    files = [
        path
        for folder in (notes.path / "memory", sealed / ".local")
        for path in folder.rglob("*")
        if path.is_file()
    ]
    assert not [path for path in files if b"zyx" in path.read_bytes().lower() + path.name.encode()]
    assert "1 commit" in said
    assert (
        notes.json("note", "show", "ask-purged")["claims"][0]["text"] == "description: Claim about (purged)"
    )
    notes.commit_all().ok()
    assert notes.errors("HEAD") == notes.json("note", "lint")["findings"] == []
    handover = notes.hand_over(open={"a": "Ask Jo Zyx."})
    notes.handover("transcript", "save", Repo(tmp_path).write("s.jsonl", "jo zyx")).ok()
    remains = notes.json("note", "purge", "Jo Zyx")["remains"]
    assert (handover in remains["handovers"][0], remains["transcripts"]) == (True, ["s"])
    assert notes.handover("note", "purge", "type", "--yes").code == 2


@pytest.mark.slow
def test_a_purge_accounts_for_its_own_renames_and_no_other_loss(notes, server):
    for slug in ("acme-old", "acme-live", "keep"):
        notes.add_note(slug)
    notes.commit_all().ok()
    notes.git("push", "-q")
    notes.note("archive", "acme-old")
    notes.commit_all().ok()
    notes.write("memory/odd.txt", "Acme")
    assert notes.json("note", "purge", "acme", "--yes")["remains"]["files"] == ["memory/odd.txt"]
    notes.paste("mv memory/fact_keep.md memory/fact_keep.txt")

    assert [finding["path"] for finding in notes.json("check")["findings"]] == ["memory/fact_keep.md"]

    notes.paste("mv memory/fact_keep.txt memory/fact_keep.md")
    notes.commit_all().ok()
    notes.git("push", "-q")


@pytest.mark.slow
def test_a_term_that_a_merge_brings_back_can_be_purged_again(notes):
    notes.add_note("acme-q")
    notes.commit_all().ok()
    other = notes.clone("other")
    other.note("purge", "acme", "--yes")
    other.commit_all().ok()
    notes.add_note("z")
    notes.commit_all().ok()
    notes.git("pull", "--no-rebase", "--no-edit", str(other.path), "main")

    notes.note("purge", "acme", "--yes")

    notes.commit_all().ok()
    assert "acme" not in notes.read("memory/log.md")


def test_a_purge_spares_dates_and_locks_no_owner_out(notes):
    notes.add_note("a")
    assert notes.handover("note", "purge", str(TODAY.year), "--yes").code == 2

    notes.note("purge", "example", "--yes")

    assert "claim" not in notes.note("update", "a", "-m", "Still mine")


def test_no_pin_is_lost_to_a_merge_a_long_line_or_a_bad_journal(notes):
    notes.add_note("a", "Long", "--pin", "--text", "word " * 2000)
    notes.add_note("b", "Plain")
    notes.add_note("c", "Never on Friday", "--pin")
    notes.note("merge", "c", "--into", "b")
    notes.write("memory/journal/2026-01-05.md", b"- caf\xe9\n")

    text = notes.handover("boot").ok().stdout

    assert ("Never on Friday" in text, "not UTF-8" in text) == (True, True)
