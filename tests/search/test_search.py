import os

import pytest
from harness import message, slow

pytestmark = pytest.mark.usefixtures("quick_setup")


def found(repo, *words, **options):
    results = repo.json("search", *words, **options)["results"]
    return [(hit["kind"], hit.get("key") or hit["text"]) for hit in results]


def test_threads_come_first_with_every_text_that_they_had(repo):
    repo.work("none", "auth: retry the zebra")
    repo.hand_over(
        "-m", "Monday", "--notes", repo.write("../n", "Zebras bite."), open={"old": "A zebra ran."}
    )
    repo.hand_over(close={"old": "Gone."})
    repo.handover("open", "fresh", "A giraffe.").ok()
    repo.handover("update", "fresh", "An okapi.").ok()

    assert found(repo, "zebras") == [
        ("thread", "old"),
        ("handover", "Monday"),
        ("commit", "auth: retry the zebra"),
    ]
    assert "old (closed)  Gone.\n    A zebra ran." in repo.handover("search", "zebra").stdout
    assert "fresh (open, unwritten)  An okapi." in repo.handover("search", "giraffe").stdout
    repo.handover("new", "--discard").ok()
    assert found(repo, "giraffe", "okapi") == []


def test_the_index_follows_history_both_ways(repo):
    repo.switch("-c", "topic")
    repo.work("none", "zoo: feed the zebra")
    repo.hand_over("--notes", repo.write("../n", "A zebra."), "-m", "Monday")
    both = [("handover", "Monday"), ("commit", "zoo: feed the zebra")]
    assert found(repo, "zebra") == both

    repo.switch("main")
    repo.work("none")
    # What was typed in this clone is in its logbook.
    assert found(repo, "zebra") == both[:1]
    repo.switch("topic")
    assert found(repo, "zebra") == both
    repo.git("rebase", "main")
    [_, commit] = repo.json("search", "zebra")["results"]
    assert commit["commit"] == repo.git("rev-parse", "HEAD^")

    repo.git("reset", "-q", "--hard", "main")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    assert found(repo, "zebra") == both[:1]


@pytest.mark.parametrize(
    "query", ["-port*", "校验", *slow('port"', "--port", "NEAR(port", "title:port ^", "port AND", "-h port")]
)
@pytest.mark.both_kinds
def test_any_text_is_a_valid_query(repo, query):
    repo.handover("open", "a", "The title port, near port, 上传校验失败").ok()

    assert found(repo, query)[0] == ("thread", "a")


@pytest.mark.slow
def test_an_edit_to_a_draft_is_seen(repo):
    name = repo.hand_over("--notes", repo.write("../n", "A zebra."), "-m", "Monday", commit=False)
    assert found(repo, "zebra") == [("handover", "Monday")]

    repo.edit(repo.file_of(name), "zebra", "okapi")

    # The logbook still has what the command was given.
    assert found(repo, "zebra") == found(repo, "okapi") == [("handover", "Monday")]


@pytest.mark.parametrize("harm", ["blocked", *slow("damaged", "read-only")])
def test_it_needs_no_index_that_it_can_write(repo, harm):
    assert found(repo, "zebra") == []
    repo.work("none", "zoo: feed the zebra")
    [index] = (repo.path / ".git").rglob("*.sqlite")
    if harm == "damaged":
        index.write_bytes(b"damaged" * 999)
    elif harm == "blocked":
        index.unlink()
        index.parent.rmdir()
        index.parent.write_text("")
    else:
        index.chmod(0o444)
        if os.access(index, os.W_OK):
            pytest.skip("this user can write any file")

    assert found(repo, "zebra") == [("commit", "zoo: feed the zebra")]


def test_notes_stay_out_of_git_and_a_purge_leaves_no_copy(notes, sealed):
    def holders(folder, word):
        return [path for path in folder.rglob("*") if path.is_file() and word in path.read_bytes()]

    notes.add_note("secret", "The quagga sleeps.", "--private")
    notes.commit(message(subject="zoo: wake the okapi"), verify=False).ok()
    assert found(notes, "quagga", "okapi") == [
        ("commit", "zoo: wake the okapi"),
        ("note", "secret: The quagga sleeps."),
    ]
    assert holders(notes.path / ".git", b"quagga") == []
    assert holders(notes.path / ".git/handover/cache", b"okapi")

    notes.note("purge", "quagga", "--yes")

    assert holders(sealed, b"quagga") == holders(notes.path / ".git/handover/cache", b"okapi") == []


@pytest.mark.both_kinds
def test_the_closest_match_comes_first_whatever_its_kind(notes):
    notes.hand_over(open={f"weak-{n}": "Mind the pitfalls." for n in range(6)})
    notes.add_note("rule", "Never hand-edit the list of pitfalls")

    assert found(notes, "hand-edit pitfalls")[0] == ("note", "rule: Never hand-edit the list of pitfalls")


@pytest.mark.both_kinds
def test_signs_and_owners_count(repo):
    repo.handover("open", "plan-c", "Plan C.").ok()
    repo.handover("open", "port", "Port the long and slow parser to C++ one day.", "--owner", "quentin").ok()

    assert found(repo, "C++")[0] == found(repo, "quentin")[0] == ("thread", "port")


def test_with_nothing_found_it_names_the_archive_if_there_is_one(repo):
    assert repo.handover("search", "zebra").stdout == "Nothing found.\n"
    record = '{"type": "user", "sessionId": "s-1", "message": {"content": "A zebra."}}\n'
    repo.handover("transcript", "save", repo.write("../s-1.jsonl", record)).ok()

    assert "A zebra." in repo.paste(repo.handover("search", "zebra").stdout.partition(": ")[2]).stdout


@pytest.mark.parametrize(
    "text",
    [
        "Merge pull request #19 from team/topic\n\nA title",
        "Merge pull request 'A title (#3)' (#19) from topic into main",
        *slow("Merge branch 'topic' into 'main'\n\nA title\n\nSee merge request team/shop!19"),
        "work: a title (#19)\n\nWhy.\n\nThread: a",
    ],
)
def test_a_thread_names_its_authors_and_pull_requests_and_is_found_by_one(repo, text):
    repo.handover("open", "other", "There are 19 of them.").ok()
    repo.work("other")
    repo.switch("-c", "topic")
    repo.work("a", env={"GIT_AUTHOR_NAME": "Kim"})
    repo.switch("main")
    if text.startswith("Merge"):
        repo.git("merge", "--no-ff", "--no-verify", "-m", text, "topic")
    else:
        repo.commit(text, env={"GIT_AUTHOR_NAME": "Kim"}).ok()

    assert ", Kim, #19)" in repo.handover("thread", "a").stdout
    assert "#19" not in repo.handover("thread", "other").stdout
    assert found(repo, "#19")[0] == ("thread", "a")
