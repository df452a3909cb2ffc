"""Languages that attach endings or prefixes, or use no spaces, can be searched."""

import sqlite3
import unicodedata
from contextlib import closing

import pytest

from handover.search.engine import Corpus, Text

pytestmark = pytest.mark.any_git


def search(typed, *texts):
    with closing(sqlite3.connect(":memory:")) as database:
        corpus = Corpus(database, "texts")
        for text in texts:
            corpus.add(text, Text(body=text))
        return corpus.best(typed, 10)


@pytest.mark.parametrize(
    ("typed", "text", "unrelated"),
    [
        ("서버", "매일 서버를 재시작한다", "로그에서 버그를 찾았다"),
        ("서버?", "웹서버가 느리다", "순서, 버전"),
        ("서버를", "서버가 느리다", "서울"),
        ("API", "API를 호출한다", "서버"),
        ("API를", "API를 호출한다", "API 서버를"),
        (unicodedata.normalize("NFD", "서버"), "서버를", "순서"),
        ("校验", "配置校验失败", "学校"),
        ("サーバー", "毎日サーバーを再起動する", "サービス"),
        ("ข้าว", "ฉันกินข้าวทุกวัน", "เสื้อสีขาว"),
        ("ສະບາຍ", "ສະບາຍດີ", "ຂອບໃຈ"),
        ("ខ្មែរ", "ភាសាខ្មែរ", "ភាសា"),
        ("မြန်မာ", "မြန်မာစာ", "စာအုပ်"),
        ("خادم", "أعد تشغيل الخادم", "أخا دم"),
        ("שרת", "הפעל את השרת", "אשר תהיה"),
        ("काम", "कामों की सूची", "किम"),
        ("sunucu", "Sunucuyu yeniden başlat", "sunum"),
        ("saray", "Sarayda", "sarmak"),
        ("talo", "Asun talossa", "talvi"),
        ("сервер", "Настройка серверов", "сервис"),
        ("книга", "Верни книгу", "кнопка"),
        ("warning", "\u26a0\ufe0fWarning", "warm"),
        ("cafe", "The café", "cave"),
        ("844", "Port 844", "Port 8443"),
    ],
)
def test_a_word_is_found_whatever_is_attached_to_it(typed, text, unrelated):
    assert [(match.name, match.snippet) for match in search(typed, text, unrelated)] == [(text, text)]


def test_the_word_itself_comes_before_longer_ones_and_a_guess_comes_only_alone():
    assert [match.name for match in search("port", "portal", "a port and much more")][1:] == ["portal"]
    assert [match.name for match in search("데이터", "데이터를", "데이트")] == ["데이터를"]


def test_vowel_signs_that_may_be_left_out_make_no_difference():
    assert search("كتاب", "الكِتَاب") and search("שָׁלוֹם", "בשלום")


def test_korean_is_found_by_both_searches_and_by_the_boot_load(notes, quick_setup):
    notes.add_note("restart", "매일 서버를 재시작한다")
    notes.add_note("lunch", "금요일 점심")
    notes.hand_over(open={"slow": "서버가 느리다"})

    assert [hit["kind"] for hit in notes.json("search", "서버")["results"]] == ["thread", "note"]
    assert "fact_restart.md" in notes.note("search", "서버")
    load = notes.handover("boot").ok().stdout
    assert ("재시작" in load, "점심" in load) == (True, False)


@pytest.mark.slow
def test_an_index_of_the_release_is_not_trusted(notes, release):
    notes.add_note("restart", "매일 서버를 재시작한다")
    assert release.on(notes).note("search", "서버") == "Nothing found."

    assert "fact_restart.md" in notes.note("search", "서버")
