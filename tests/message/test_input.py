"""Messages as other keyboards, locales and mistakes make them."""

import shutil

import pytest
from harness import message, need


@pytest.mark.parametrize(
    "line",
    [
        "Closes-Thread\uff1aa",
        "Closes\u2011Thread: a",
        "Closes-Thread\xa0: a",
        "\u200bCloses-Thread: a",
        "\uff34hread\uff1a b\u3001c",
    ],
)
def test_a_line_that_only_looks_right_is_not_passed_over_in_silence(repo, line):
    text = message("a").replace("\n\nThread", f"\n{line}\n\nThread")

    made = repo.commit(text).ok()

    assert made.warned_by == repo.handover("check", "HEAD~..HEAD").warned_by == ["similar-trailer"]
    assert "only looks like plain text" in made.stderr
    assert made.hint in ("write `Closes-Thread: a`", "write `Thread: b, c`")


def test_a_full_width_colon_starts_a_lesson_and_a_step(repo):
    thread = repo.json("open", "a", "Begun.\n- Tried\uff1aA regex: no.\n- Next\uff1aAsk: why?")

    assert (thread["lessons"], thread["next"]) == ([{"kind": "tried", "text": "A regex: no."}], "Ask: why?")


@pytest.mark.parametrize("encoding", ["GBK", "UTF-8"])
def test_in_a_gbk_locale_commits_keep_their_words(repo, tmp_path, encoding):
    need(shutil.which("localedef"), "localedef")
    made = repo.run("localedef", "-i", "zh_CN", "-f", "GBK", str(tmp_path / "zh_CN.GBK"))
    need(made.code == 0, "Debian's locales")
    env, words = {"LOCPATH": str(tmp_path), "LC_ALL": "zh_CN.GBK"}, "\u9000\u6b3e\u5b8c\u6210"
    # From 3.15 on, Python otherwise takes arguments for UTF-8, and the tool refuses any that aren't.
    env["PYTHONUTF8"] = "0"
    repo.git("config", "i18n.commitEncoding", encoding)
    repo.run("git", "config", "user.name", words.encode(encoding)).ok()
    # Its subject is within the limit in letters, and over it in bytes.
    repo.commit(f"work: {words * 15}\n\nThread: a\n\nWhy.\n".encode(encoding), env=env).ok()

    repo.run("handover", "new", "-m", words.encode("gbk"), "--commit", env=env).ok()

    logged = repo.git("log", "-2", "--encoding=UTF-8", "--format=%an %s").split("\n")
    assert logged == [f"{words} handover: {words}", f"{words} work: {words * 15}"]
    assert repo.json("show")["author"] == words


@pytest.mark.parametrize(
    "words",
    [
        *(
            "check --message big",
            "import big",
            "import small --plan big",
            "new --notes big",
            "new --changes big",
        ),
        *("note add a -m A --file big", "transcript search a --labels big"),
    ],
)
def test_a_huge_file_is_refused_by_its_size(notes, words):
    notes.write("small", "- [ ] Mend the gate\n")
    with open(notes.path / "big", "wb") as file:
        file.truncate(3 << 30)

    result = notes.run("sh", "-c", f"ulimit -v 1000000; handover {words}")

    assert (result.code, "over the limit of 4 MiB" in result.stderr) == (2, True)


def test_a_large_diff_below_the_scissors_is_no_part_of_the_message(repo):
    repo.write("big.txt", "line\n" * 1_000_000)

    repo.commit_all(message("a, b"), "--verbose", "--edit", env={"GIT_EDITOR": "true"}).ok()

    assert repo.git("log", "-1", "--format=%B").endswith("Thread: a\nThread: b")
