"""The promise, worked out slowly and plainly from raw git objects, with none of the product's code."""

from functools import cache, cached_property
from typing import NamedTuple

from model.history import Entry, Handover, History

BROKEN_LINK = ("broken-link", None)
BAD_HANDOVER = ("bad-handover", None)
# The id of the join that `merge` would write, and of the commit that would add it.
UNWRITTEN = "unwritten"


class Verdict(NamedTuple):
    # Each is (rule, key). With a broken link that is the only one, and nothing else is known.
    faults: set
    heads: set | None = None
    states: dict | None = None
    # For each key whose `Closes-Thread:` stands, the commit that asks and its copies.
    closing: dict | None = None
    # The closed keys that commits name again with no new work.
    repeated: frozenset = frozenset()
    # The deleted handovers that are still links, and the keys whose closings went with them.
    deleted: frozenset = frozenset()
    withdrawn: frozenset = frozenset()


class Oracle(History):
    def __init__(self, path):
        super().__init__(path)
        self.judge = cache(self.judge)

    def named(self, tip):
        """Every key that a commit or a handover ever named."""
        commits = [self.commit(sha) for sha in self.ancestors(tip)]
        listed = {
            key for commit in commits for handover in commit.handovers.values() for key in handover.entries
        }
        return listed.union(*(commit.keys for commit in commits))

    def judge(self, tip):
        last = self.commit(tip)
        if last.holds_an_id_twice:
            return Verdict({BAD_HANDOVER})
        ancestors = {sha: self.ancestors(sha) for sha in self.ancestors(tip)}
        chain = Chain(self, {sha: self.commit(sha) for sha in ancestors}, ancestors, tip)
        if any(other not in chain.now for each in chain.now.values() for other in each.follows):
            return Verdict({BROKEN_LINK})
        shown = chain.joined() if last.automatic and len(chain.heads) > 1 else chain
        states = {key: shown.state(key) for key in self.named(tip)}
        closing = {key: sha for key in states if states[key] != "closed" and (sha := chain.closing(key))}
        repeated = frozenset(key for key in states if states[key] == "closed" and shown.uncovered(key))
        withdrawn = frozenset(filter(chain.is_withdrawn, states))
        return Verdict(
            chain.faults, set(chain.heads), states, closing, repeated, frozenset(chain.deleted), withdrawn
        )


class Chain:
    """The state at one commit."""

    def __init__(self, history, commits, ancestors, tip):
        self.history, self.commits, self.ancestors, self.tip = history, commits, ancestors, tip
        reverts = [sha for sha, commit in commits.items() if sha != UNWRITTEN and commit.reverts]
        self.cancelled = set().union(*map(history.reverted_by, reverts))
        self.undoing = {sha: history.keys_undone_by(sha) for sha in reverts if sha not in self.cancelled}
        self.now, self.automatic = commits[tip].handovers, commits[tip].automatic
        # The commits that held each id, and each (id, key); and what each id ever followed.
        self.holders, self.followed = {}, {}
        for sha, commit in commits.items():
            for name, handover in commit.handovers.items():
                self.followed.setdefault(name, set()).update(handover.follows)
                for thing in (name, *((name, key) for key in handover.entries)):
                    self.holders.setdefault(thing, set()).add(sha)
        self.deleted = self._deleted_links()
        self.now = self.now | self.deleted
        self.added = [(name, sha) for name in self.now for sha in self._adders(name)]
        links = {name: handover.follows for name, handover in self.now.items()}
        self.before = {name: _reachable(name, links) for name in self.now}
        self.heads = [name for name in self.now if not any(name in each for each in self.before.values())]

    @cached_property
    def faults(self):
        return {*self._two_heads(), *self._unlisted(), *self._erased(), *self._dropped_or_reused()}

    def _adders(self, name):
        return [sha for sha in self.holders[name] if self.ancestors[sha] & self.holders[name] == {sha}]

    def _last_writer(self, name):
        """The last commit that held the handover otherwise than its parents did."""
        writers = (
            sha
            for sha in self.holders[name]
            if all(
                self.commits[parent].files.get(name) != self.commits[sha].files[name]
                for parent in self.commits[sha].parents
            )
        )
        return max(writers, key=lambda sha: (self.history.rank(sha), sha))

    def _deleted_links(self):
        """Each counts, unless later handovers have listed all that it did and none follows it."""
        writers = {name: self._last_writer(name) for name in self.followed.keys() - self.now.keys()}
        every = self.now | {name: self.commits[sha].handovers[name] for name, sha in writers.items()}
        links = {name: handover.follows for name, handover in every.items()}

        def is_relisted(name, key, other, adder):
            entry, own = every[name].entries[key], self.now[other].entries.get(key)
            before = (every[one].entries.get(key) for one in every[name].follows if one in every)
            is_changed = not any(one and one.says_the_same_as(entry) for one in before)
            must_agree = own and own.is_open and entry.is_open and is_changed and self.is_moved(other, adder)
            return own and (not must_agree or own.says_the_same_as(entry))

        def is_replaced(name):
            later = [
                (other, adder)
                for other in self.now.keys() - _reachable(name, links)
                for adder in self._adders(other)
                if writers[name] in self.ancestors[adder] and not self.now[other].is_join
            ]
            return later and all(
                any(is_relisted(name, key, *one) for one in later) for key in every[name].entries
            )

        wanted = {*self.now, *(name for name in writers if not is_replaced(name))}
        wanted = wanted.union(*(_reachable(name, links) for name in wanted))
        return {name: every[name] for name in writers.keys() & wanted}

    def is_withdrawn(self, key):
        """Whether its last closing is in a deleted handover."""
        closers = [
            name
            for name, each in self.now.items()
            if key in each.entries and not (each.entries[key].is_open or each.is_join)
        ]
        return bool(closers) and self.latest(key, closers).keys() <= self.deleted.keys()

    def naming(self, key):
        return {sha for sha, commit in self.commits.items() if key in commit.keys}

    def latest(self, key, among):
        """The key's latest entries among these handovers, by id."""
        listing = [name for name in among if key in self.now[name].entries]
        return {
            name: self.now[name].entries[key]
            for name in listing
            if not any(name in self.before[other] for other in listing)
        }

    def is_moved(self, name, adder):
        return self.now[name].base not in (None, *self.commits[adder].parents)

    def could_see_its_past(self, name, adder):
        """Whether the handover's writer answers for what lies beneath it."""
        handover = self.now[name]
        return not (handover.is_join or self.is_moved(name, adder) or (self.automatic and not handover.base))

    def is_covered(self, sha, key, among):
        def covers(name, adder):
            handover = self.now[name]
            if handover.entries[key].is_open:
                return True
            unseen = (
                self.is_moved(name, adder) and sha != adder and self.commits[sha].authored > handover.date
            )
            return not (handover.is_join or unseen)

        return any(
            covers(name, adder)
            for name, adder in self.added
            if name in among and key in self.now[name].entries and sha in self.ancestors[adder]
        )

    def _two_heads(self):
        added = [(name, adder) for name, adder in self.added if name in self.heads]
        preventable = any(
            name != other and self.could_see_its_past(name, adder) and earlier in self.ancestors[adder]
            for name, adder in added
            for other, earlier in added
        )
        if preventable if self.automatic else len(self.heads) > 1:
            yield "two-heads", None

    def _unlisted(self):
        seen = set().union(
            *(self.ancestors[pair[1]] for pair in self.added if self.could_see_its_past(*pair))
        )
        for sha in seen:
            for key in self.commits[sha].keys:
                if not self.is_covered(sha, key, self.now):
                    yield "unlisted-thread", key

    def _erased(self):
        for thing, shas in self.holders.items():
            if isinstance(thing, str):
                continue
            name, key = thing
            if name in self.now and key in self.now[name].entries:
                continue
            if not any(
                key in self.now[other].entries
                and other not in _reachable(name, self.followed)
                and self.ancestors[adder] & shas
                for other, adder in self.added
            ):
                yield "erased-thread", key

    def _dropped_or_reused(self):
        for key in {key for handover in self.now.values() for key in handover.entries}:
            if any(
                entry.is_open and name not in self.heads for name, entry in self.latest(key, self.now).items()
            ):
                yield "dropped-thread", key
            for head, entry in self.latest(key, self.heads).items():
                earlier = {each.kind for each in self.latest(key, self.before[head]).values()}
                if entry.kind == "open" and earlier == {"closed"}:
                    yield "reused-key", key

    def state(self, key):
        if any(entry.is_open for entry in self.latest(key, self.heads).values()):
            return "open"
        is_lost = self.faults & {("dropped-thread", key), ("erased-thread", key)}
        if is_lost or not self.latest(key, self.now) or self._reverts_of(key) or self.is_withdrawn(key):
            return "pending"
        if not all(self._is_no_new_work(sha, key) for sha in self.uncovered(key)):
            return "pending"
        assert {entry.kind for entry in self.latest(key, self.now).values()} == {"closed"}, (
            f"{key} has no state"
        )
        return "closed"

    def uncovered(self, key):
        return {sha for sha in self.naming(key) if not self.is_covered(sha, key, self.now)}

    def _reverts_of(self, key):
        """Those in force that no handover has answered."""
        return {
            s for s, keys in self.undoing.items() if key in keys and not self.is_covered(s, key, self.now)
        }

    def _copies(self, sha, key):
        return {other for other in self.naming(key) if self.history.is_copy(sha, other)}

    def _is_no_new_work(self, sha, key):
        targets = map(self.history.commit, self.history.reverted_by(sha))
        is_idle = not self.undoing.get(sha) and (
            sha in self.cancelled or any(t.only_reverts for t in targets)
        )
        return (self.commits[sha].only_reverts and is_idle) or bool(
            self._copies(sha, key) - self.uncovered(key)
        )

    def joined(self):
        """The chain after `merge --commit`."""
        entries = {}
        for head in self.heads:
            for key, entry in self.now[head].entries.items():
                if entry.is_open and any(self._yields(key, head, other) for other in self.heads):
                    entries.setdefault(key, Entry("closed", ""))
                elif entry.is_open:
                    entries[key] = Entry("reopened", entry.text)
        handovers = self.commits[self.tip].handovers | {
            UNWRITTEN: Handover(tuple(self.heads), None, None, entries)
        }
        commit = self.commits[self.tip]._replace(parents=(self.tip,), keys=frozenset(), handovers=handovers)
        ancestors = self.ancestors | {UNWRITTEN: {UNWRITTEN, *self.commits}}
        return Chain(self.history, self.commits | {UNWRITTEN: commit}, ancestors, UNWRITTEN)

    def _yields(self, key, head, other):
        """Whether the key is closed on the other's side, and untouched on the head's."""
        ours, theirs = ({name, *self.before[name]} for name in (head, other))
        closings, at_the_fork = self.latest(key, theirs), self.latest(key, ours & theirs)
        return (
            {entry.kind for entry in closings.values()} == {"closed"}
            and any(self.now[head].entries[key].says_the_same_as(entry) for entry in at_the_fork.values())
            and not any(
                self.is_covered(sha, key, ours) and not self.is_covered(sha, key, theirs)
                for sha in self.naming(key)
            )
        )

    def closing(self, key):
        """The commits whose request stands. One that was met lapses by the handover that met it."""
        handovers = [
            (self.holders[name], self.now[name].date or self.commits[adder].authored)
            for name, adder in self.added
            if self._changes(name, key)
        ]
        standing = set()
        for sha in self.naming(key):
            asking = self.commits[sha]
            requests = [each for each in asking.requests if each.key == key]
            subjects = [each.subjects for each in requests if asking.reverts.isdisjoint(each.subjects)]
            if not subjects:
                continue
            seen = set().union(*(self.ancestors[each] for each in (sha, *self._copies(sha, key))))
            others = (other for other in self.naming(key) if not self._is_its_review(other, sha, key))
            work = [({other, *self._copies(other, key)}, self.commits[other].authored) for other in others]
            saw_it_all = all(held & seen and time <= asking.authored for held, time in work + handovers)
            is_undone = (
                self.latest(key, self.now) and self.state(key) == "pending" and self._reverts_of(key) - seen
            )
            if saw_it_all and not is_undone and not self._is_reverted(sha, seen, set().union(*subjects)):
                standing.add(sha)
        return standing

    def _is_its_review(self, later, sha, key):
        """Whether it follows the request in one pull request that was merged."""
        if sha not in self.ancestors[later] - {later}:
            return False
        return key not in {each.key for each in self.commits[later].requests} and any(
            commit.subject.startswith("Merge pull request")
            and {sha, later} <= self.ancestors[merge] - self.ancestors[commit.parents[0]]
            for merge, commit in self.commits.items()
        )

    def _changes(self, name, key):
        """A join only gathers what other handovers did."""
        handover = self.now[name]
        if key not in handover.entries or handover.is_join:
            return False
        entry, earlier = handover.entries[key], self.latest(key, handover.follows).values()
        return not any(map(entry.says_the_same_as, earlier)) if entry.is_open else name not in self.deleted

    def _is_reverted(self, sha, seen, subjects):
        """By a subject, by its id, or by the id of a merge that brought it in."""
        names = {sha, *subjects}
        for merge, commit in self.commits.items():
            if commit.parents[1:] and sha in self.ancestors[merge] - self.ancestors[commit.parents[0]]:
                names.add(merge)
        later = self.commits.keys() - seen - {UNWRITTEN}
        return any(self.commits[one].reverts & names or sha in self.history.reverted_by(one) for one in later)


def _reachable(start, links):
    seen, stack = set(), list(links[start])
    while stack:
        if (name := stack.pop()) not in seen:
            seen.add(name)
            stack += links.get(name, ())
    return seen
