"""Which shapes are certain, which are loose, and which are no secret."""

import time
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handover.base.secrets import MASK, Masker, Secret, masked, secrets_in


def noise(length):
    """Tokens are put together here, so that no scanner takes this file for a leak."""
    return ("Zq9Lm" * length)[:length]


TOKEN = "ghp_" + noise(36)
BEGIN, END = (f"-----{word} RSA " + "PRIVATE KEY-----" for word in ("BEGIN", "END"))
BODY = [noise(64), "+/" + noise(62), "Zq9=="]
COMMIT = "4f2a9c1e" * 5
UUID = "-".join(["4f2a9c1e", "0b7d", "4c3a", "9e1f", "5d6b7a8c9e0f"])


def found_in(text):
    return [(text[start:end], is_certain) for start, end, is_certain in secrets_in(text)]


@pytest.mark.parametrize(
    ("prefix", "rest"),
    [
        ("ghp_", "FAKE0123456789" + "abcdefghijklmnopqrstuv"),
        ("ghs_", noise(36)),
        ("github_pat_", f"{noise(22)}_{noise(59)}"),
        ("glpat-", noise(20)),
        ("glpat-", noise(40) + ".01.121zq9lm3"),
        ("glptt-", COMMIT),
        ("AKIA", noise(16).upper()),
        ("AIza", noise(35)),
        ("xoxb-", f"2718281828-3141592653-{noise(24)}"),
        ("xapp-", f"1-A0ZQ9-3141592653-{COMMIT}"),
        ("sk_live_", noise(24)),
        ("npm_", noise(36)),
        ("pypi-", noise(85)),
        ("sk-", noise(48)),
        ("sk-proj-", f"{noise(30)}_{noise(90)}"),
        ("sk-ant-", f"api03-{noise(95)}"),
        ("hf_", noise(34)),
        ("AGE-SECRET-KEY-", "1" + noise(58).upper()),
        ("AGE-SECRET-KEY-", "PQ-1" + noise(58).upper()),
    ],
)
def test_a_services_token_is_certain(prefix, rest):
    assert found_in(f"use {prefix}{rest}.") == [(prefix + rest, True)]


@pytest.mark.parametrize(
    "around",
    ["token={}", "https://me:{}@host", "token=v1:{}", r"a\n{}", "a%3D{}", "\x1b[1m{}", "鍵は{}です", "_{}_"],
)
def test_a_token_is_certain_wherever_it_stands(around):
    [(secret, is_certain)] = found_in(around.format(TOKEN))
    assert TOKEN in secret
    assert is_certain


@pytest.mark.parametrize(
    ("prefix", "rest"),
    [
        ("AKIA", "IOSFODNN7EXAMPLE"),
        ("AKIA", "0" * 16),
        ("ghp_", "x" * 36),
        ("ghp_", "1234567890" * 4),
        ("ghp_", "16C7e42F292c" + noise(24)),
        ("ghp_", noise(25)),
        ("AIza", "SyDaGmWKa4JsXZ" + noise(21)),
        ("sk-", "your-key-here"),
        ("sk-ant-", "api03-YOUR_KEY_" + noise(40)),
        ("sk_test_", noise(24)),
        ("glpat-", "rotation-for-runners-2024"),
        ("glpat-", "PUT_THE_GITLAB_TOKEN_IN"),
        ("xoxb-", "not-a-real-bot-1-of-any-kind"),
        ("task-", noise(48)),
        ("AGE-SECRET-KEY-", "1..."),
    ],
)
def test_an_example_is_not_certain(prefix, rest):
    assert not any(secret.is_certain for secret in secrets_in(prefix + rest))


@pytest.mark.parametrize("gap", ["\n", "\r\n", " ", r"\n", r"\\n", "\n> ", "\n+", '\\n",\n  "', "\n   12\t"])
@pytest.mark.parametrize("fields", [[], ["Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC,9F", ""]])
@pytest.mark.parametrize("end", [[END], []])
def test_a_key_with_a_body_is_certain(gap, fields, end):
    key = gap.join([BEGIN, *fields, *BODY, *end])
    assert found_in(f"before {key}\nand after") == [(key, True)]


@pytest.mark.parametrize(
    "after", [" opens a key", f"\n...\n{END}", f"\n{'X' * 64}\n{END}", f" ({COMMIT})", f"\n{noise(44)}..."]
)
def test_a_header_without_a_body_is_loose(after):
    assert list(secrets_in(BEGIN + after)) == [Secret(0, len(BEGIN.rstrip("-")), False)]


def test_a_mention_hides_no_later_secret():
    text = "\n".join([BEGIN, "opens it", TOKEN, BEGIN, *BODY, END])
    assert [secret.is_certain for secret in secrets_in(text)] == [False, True, True]


@pytest.mark.parametrize(
    ("around", "value"),
    [
        *(
            (f"{name}={{}}", value)
            for name in ("SECRET_KEY", "DB_PASS", "MYSQL_PWD", "PGPASSWORD", "SECRET_KEY_BASE", "STRIPE_KEY")
            for value in ("hunter2", "swordfish")
        ),
        ("SECRET_KEY = '{}'", "#(z)q9!&l,m"),
        ("dbPass: {}", "hunter22"),
        ("passphrase   = {}", "hunter22"),
        ("'client_secret' => '{}'", "swordfish"),
        ('env["API_KEY_2"] = "{}"', "hunter22"),
        ("login --password {} now", "hunter22"),
        ("?access_token={}&page=2", "hunter22"),
        ("AWS_SECRET_ACCESS_KEY={}", "/" + noise(39)),
        ("İİ password: {}.", "hunter22"),
        ("token: {}", COMMIT),
        ("api_key: {}", UUID),
        ("redis://:{}@host", "swordfish"),
        ("Authorization: Basic {}", "Zq9LmZq9=="),
        ("token: Bearer {}", "hunter22"),
        ("**Password:** {}", "pässe-22"),
        ("/maps?key={}", "hunter22"),
        ("send Bearer {}", "hunter22"),
        ("{}", f"eyJ{noise(12)}.eyJ{noise(12)}.{noise(12)}"),
        ("{}", "ghp_" + noise(25)),
    ],
)
def test_a_loose_secret_is_found_and_masked(around, value):
    assert found_in(around.format(value)) == [(value, False)]
    assert masked(around.format(value)) == around.format(MASK)


@pytest.mark.parametrize(
    "text",
    [
        f"see {COMMIT} and {UUID}",
        f"token: {COMMIT[:8]}",
        f"lock token: {UUID}",
        *(f"API_TOKEN={value}" for value in ("$TOKEN", "$TOKEN_2", "${TOKEN}", "<token>", "%TOKEN%", MASK)),
        "password: '{{db_pass_2}}'",
        "https://me:${PASS}@host",
        "DB_PASS=your-password",
        "DB_PASS=\nDB_PORT=543210",
        "PWD=/home/me/project2",
        "--- PASS: TestX509Parse",
        "auth: oauth2-support",
        "bypass=route53a cache_key=20240101a PUBLIC_KEY=Zq9LmZq9 max_tokens=1000000",
        "token = base64encode(raw)",
        "the token sha256sum",
        "npm_package_engines_node18 hf_hub_download_with_retry_2",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert (found_in(text), masked(text)) == ([], text)


def test_a_key_is_masked_a_line_at_a_time():
    masker = Masker()
    lines = [f"a {BEGIN}", "", "short", f"{END} b", "c"]
    assert [masker.mask(line) for line in lines] == [f"a {MASK}", MASK, MASK, f"{MASK} b", "c"]


def test_a_label_is_read_and_not_given_back():
    assert Masker().mask("hunter22 x", label="password: ") == f"{MASK} x"
    assert Masker().mask("plain", label=f"{TOKEN}: ") == "plain"


@given(st.lists(st.sampled_from([TOKEN, BEGIN, END, *BODY, "token=", "://a:", "@", '"', "\n", " ", "İ"])))
def test_secrets_are_in_order_and_none_outlives_masking(parts):
    text = "".join(parts)
    found = list(secrets_in(text))

    assert all(0 <= secret.start < secret.end <= len(text) for secret in found)
    assert all(first.end <= second.start for first, second in pairwise(found))
    assert not any(secret.is_certain for secret in secrets_in(masked(text)))


@pytest.mark.parametrize(
    "unit",
    [
        *("eyJ-", "eyJ_", "sk-", "task-", "hf_", "AKIA", "xoxb-1-", "://a:", "token=", "token='", "token=$A"),
        *("token=\\", "\\", "key ", BEGIN, BEGIN + END, "-----BEGIN ", f"{BEGIN}\nComment: ", "token=%a"),
    ],
)
def test_time_is_linear(unit):
    def seconds(size):
        text, started = unit * (size // len(unit)), time.process_time()
        list(secrets_in(text))
        masked(text)
        return time.process_time() - started

    # Ten times the text takes a hundred times as long if time is quadratic.
    assert seconds(100_000) < 30 * seconds(10_000) + 0.2
