"""A made-up web shop's last five months, with a thread of every kind. The README's picture shows it."""

import datetime
import time

from harness import message

DAY = 86400


def day(offset):
    """In UTC, where the tests' commands run."""
    return str(datetime.datetime.now(datetime.UTC).date() + datetime.timedelta(days=offset))


def _threads():
    """Each one's events: days ago, an author, and a commit's subject and body or an entry after its key."""
    return {
        "vat-rates": [
            (74, "backend-agent", "tax: read the rates from a table", "They were constants in three places."),
            (70, f" (due {day(-25)}, owner payments): Rates are in a table. Invoices are next."),
            (52, "backend-agent", "tax: date each rate", "An old invoice must keep its old rate."),
            (28, f" (due {day(-4)}, owner payments): Rates are in a table. Invoices are next."),
            (19, "payments-dev", "tax: use the table for invoices", "Credit notes are still to do."),
            (14, f" (due {day(-4)}, owner payments): Invoices are done. Credit notes are left."),
        ],
        "csv-export": [
            (33, "backend-agent", "export: stream the rows", "A year of orders did not fit in memory."),
            (28, f" (due {day(-2)}, owner data): It streams, but fields are not quoted yet."),
            (6, "data-dev", "export: quote every field", "Addresses hold commas and newlines."),
            (3, f" (due {day(5)}, owner data): Quoting is done. Dates are next."),
        ],
        "flaky-ci": [
            (131, "platform-dev", "ci: retry the browser tests", "They time out on the small runner."),
            (126, " (owner platform): The checkout test fails one run in ten."),
            (71, "platform-dev", "ci: keep the logs of a failed run", "Nobody could see why it fails."),
        ],
        "search-index": [
            (96, "backend-agent", "search: index the product names", "A scan took four seconds."),
            (91, " (owner data, priority high): It rebuilds nightly, and is slow on tags."),
            *((ago, "backend-agent", "search: tune it", "It was slow.") for ago in (80, 61, 45, 23, 9, 1)),
        ],
        "release-2": [
            (42, f" (due {day(20)}, owner platform, after vat-rates): The notes are drafted."),
            (21, f" (due {day(30)}, owner platform, after vat-rates): The notes are drafted."),
        ],
        "rate-limits": [
            (2, "backend-agent", "api: count requests per token", "One client sends half of them.")
        ],
        "token-refresh": [
            (150, "platform-dev", "auth: retry the refresh once", "The provider blips at night."),
            (147, " (owner platform): It retries once. Clock skew is left."),
            (118, "backend-agent", "auth: allow for clock skew", "Phones run up to a minute fast."),
            (112, f" ({day(-112)}): It retries once, and allows for clock skew."),
        ],
        "gift-cards": [
            (63, " (owner payments): They can be bought, but not yet spent."),
            *((ago, "payments-dev", "cards: spend a balance", "Users asked.") for ago in (57, 48, 31, 12)),
            (3, f" ({day(-3)}): They are live in every country."),
        ],
    }


def write_history(repo):
    """Commits it on top of HEAD, with a handover every week and one three days ago."""
    threads, now = _threads(), int(time.time())
    stream, entries, follows = [], {}, ""

    def commit(ago, author, text, file=""):
        start = f"from {repo.head}\n" * (not stream)
        who = f"{author} <{author}@example.com> {now - ago * DAY} +0000"
        stream.append(f"commit refs/heads/main\ncommitter {who}\ndata <<END\n{text}END\n{start}{file}")

    for ago in range(150, 0, -1):
        for key, events in threads.items():
            for _, *event in (event for event in events if event[0] == ago):
                if len(event) == 1:
                    entries[key] = f"- `{key}`{event[0]}\n"
                else:
                    commit(ago, event[0], f"{event[1]}\n\n{event[2]}\n\nThread: {key}\n")
        if ago == 3 or (ago % 7 == 0 and ago > 7):
            closed = [entries.pop(key) for key in list(entries) if f"` ({day(-ago)})" in entries[key]]
            name, date = f"{day(-ago)}-weekly", time.strftime("%FT%T+00:00", time.gmtime(now - ago * DAY))
            text = f"---\nfollows: [{follows}]\ndate: {date}\n---\n# Weekly\n\n## Open threads\n\n"
            text += f"{''.join(entries.values())}\n## Closed threads\n\n{''.join(closed)}"
            commit(ago, "lead", message(), f"M 100644 inline handovers/{name}.md\ndata <<END\n{text}END\n")
            follows = name
    repo.git("fast-import", "--quiet", stdin="".join(stream))
    repo.git("reset", "-q", "--hard")
    return repo
