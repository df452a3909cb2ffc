"""Which clones share a private folder."""

import pytest
from harness import Repo

URL = "https://example.invalid/team/shop.git"


@pytest.fixture
def first(notes):
    notes.git("remote", "add", "origin", URL)
    notes.add_note("mine", "A private fact.", "--private")
    return notes


def clone_of(repo, url, name="second"):
    clone = repo.clone(name)
    clone.git("remote", "set-url", "origin", url)
    return clone


def share_as_doctor_says(repo):
    [gate] = [gate for gate in repo.json("doctor")["gates"] if gate["name"] == "private-folder"]
    assert gate["fires"]
    repo.paste(gate["detail"].partition("too: ")[2])


@pytest.mark.parametrize(
    "url", ["git@Example.invalid:team/shop", "ssh://me@example.invalid:22/team/shop.git/"]
)
def test_one_origin_is_known_however_it_is_spelt(first, url):
    assert clone_of(first, url).slugs() == ["mine"]


def test_where_only_the_first_commit_matches_doctor_names_the_folder(first):
    other = clone_of(first, "https://example.invalid/team/garage.git")
    assert other.slugs() == []

    share_as_doctor_says(other)

    assert other.slugs() == ["mine"]


def test_a_lone_clone_keeps_its_folder_when_its_origin_changes_and_the_old_origin_loses_it(first):
    first.git("remote", "set-url", "origin", "https://example.invalid/team/bakery.git")

    assert (first.slugs(), clone_of(first, URL).slugs()) == (["mine"], [])


def test_a_copy_leaves_the_folder_when_its_origin_changes(first):
    copy = first.copy(first.path.with_name("copy"))
    copy.git("remote", "set-url", "origin", "https://example.invalid/team/garage.git")

    copy.add_note("theirs", "Another fact.", "--private")

    assert (first.slugs(), copy.slugs()) == (["mine"], ["theirs"])


def test_a_rewritten_history_changes_nothing(first):
    first.switch("--orphan", "fresh")
    first.git("checkout", "main", "--", ".")
    first.commit(verify=False).ok()

    assert first.slugs() == clone_of(first, URL).slugs() == ["mine"]


def test_a_note_from_before_the_first_commit_is_kept_and_a_later_clone_is_told_of_it(plain):
    plain.handover("init").ok()
    plain.note("init")
    plain.add_note("mine", "A private fact.", "--private")
    plain.commit_all().ok()
    clone = plain.clone("second")

    share_as_doctor_says(clone)

    assert plain.slugs() == clone.slugs() == ["mine"]


@pytest.mark.slow
@pytest.mark.parametrize("version", ["release", "second_release", "latest_release"])
def test_an_earlier_releases_folder_opens_in_its_clone_and_in_another_of_that_origin(plain, request, version):
    old = request.getfixturevalue(version).on(plain)
    old.adopt().note("init")
    old.commit_all().ok()
    old.git("remote", "add", "origin", URL)
    old.add_note("mine", "A private fact.", "--private")

    assert plain.slugs() == clone_of(plain, URL).slugs() == ["mine"]


@pytest.mark.slow
def test_commands_that_only_read_work_with_a_read_only_home(first, sealed, tmp_path):
    first.json("transcript", "save", str(Repo(tmp_path).write("s.jsonl", "A line.\n")))
    first.paste(f"rm -rf {sealed}/.local/share/handover/*/transcript-index")
    read_only = f'mount --bind {sealed} {sealed} && mount -o remount,bind,ro {sealed} && exec handover "$@"'

    for words in (
        "search fact",
        "note search fact",
        "boot",
        "doctor",
        "transcript search line",
        "transcript stats",
    ):
        done = first.run("unshare", "-rm", "sh", "-c", read_only, "sh", *words.split())
        assert done.code == 0, (words, done.output)
