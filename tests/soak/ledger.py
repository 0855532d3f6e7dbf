"""What each point of each sweep came to: a folder for each test, and a file for each point.

`python -m tests.soak.ledger FOLDER` prints the table of the promises page, and what has failed.
"""

import fcntl
import hashlib
import json
import re
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ROW = re.compile(r"^(\|[^|]*\| `(\w+)` \|[^|]*\|[^|]*\|)(?:[\d,+ ]+\|)+$", re.MULTILINE)
OUTCOMES = ("passed", "vacuous", "failed", "untried")
UNTRIED = {"outcome": "untried"}


def name_of(point):
    """The same in each process, if the point holds no random id."""
    if isinstance(point, tuple | list):
        return " ".join(map(name_of, point))
    return getattr(point, "__name__", None) or re.sub(r" at 0x\w+", "", str(point))


def digest(name):
    return hashlib.sha256(name.encode()).hexdigest()[:16]


def _read(path):
    return json.loads(path.read_text() or "{}") if path.exists() else {}


class Ledger:
    """Any number of processes may share one."""

    def __init__(self, folder):
        self.folder, self.opened = Path(folder).resolve(), time.time()
        describe = ["git", "describe", "--always", "--dirty", "--exclude=*"]
        self.commit = subprocess.run(describe, cwd=ROOT, capture_output=True, text=True).stdout.strip() or "unknown"

    def expect(self, test):
        (self.folder / test).mkdir(parents=True, exist_ok=True)

    def list_points(self, test, names):
        self.expect(test)
        (self.folder / test / "points").write_text(json.dumps(names))
        (self.folder / test / "listed at").write_text(json.dumps(self.commit))

    def is_done(self, test):
        """Other code may have other points, which only the test itself can tell."""
        is_listed = _read(self.folder / test / "listed at") == self.commit and re.fullmatch("[0-9a-f]+", self.commit)
        return bool(is_listed and (entries := self.entries(test)) and not any(map(self._is_due, entries)))

    def _is_due(self, entry):
        """What has failed since this process began was tried by a worker of the same run."""
        return entry["outcome"] == "untried" or (entry["outcome"] == "failed" and entry["ended"] < self.opened)

    @contextmanager
    def claim(self, test, name):
        """A function that records the outcome, or None if the point needs no try from this process."""
        path = self.folder / test / f"{digest(name)}.json"
        with path.open("a") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                is_due = self._is_due(_read(path) or UNTRIED)
            except BlockingIOError:
                is_due = False
            began = time.time()

            def record(outcome, why):
                entry = {"point": name, "outcome": outcome, "why": why, "commit": self.commit, "ended": time.time()}
                path.write_text(json.dumps(entry | {"seconds": round(time.time() - began, 1)}))

            yield record if is_due else None

    def entries(self, test):
        """One for each point that the test had when it last ran."""
        folder = self.folder / test
        return [_read(folder / f"{digest(name)}.json") or UNTRIED for name in _read(folder / "points")]

    def report(self, page):
        """The page gives each row's words and its `-k`. A `+` says that some test has yet to count its points."""
        tests = {folder.name: self.entries(folder.name) for folder in sorted(self.folder.iterdir())}
        rows = {word: words for words, word in ROW.findall(page)}
        unlisted = [test.partition("[")[0] for test in tests if not any(word in test for word in rows)]
        rows |= {test: f"| | `{test}` | | |" for test in unlisted} | {"": "| all | | | |"}
        yield f"| sweep | `-k` | a point is | stacks | points | {' | '.join(OUTCOMES)} |\n{'|---' * 9}|"
        for word, words in rows.items():
            meant = [entries for test, entries in tests.items() if word in test]
            counts = Counter(entry["outcome"] for entries in meant for entry in entries)
            more = "" if meant and all(meant) else "+"
            yield f"{words} {counts.total()}{more} | {' | '.join(str(counts[one]) for one in OUTCOMES)}{more} |"
        commits = Counter(entry["commit"] for entries in tests.values() for entry in entries if "commit" in entry)
        yield f"\nPoints by commit: {', '.join(f'`{commit}` {count}' for commit, count in commits.most_common())}.\n"
        for test, entries in tests.items():
            yield from (f"failed: {test} at {entry['point']}" for entry in entries if entry["outcome"] == "failed")


if __name__ == "__main__":
    print(*Ledger(sys.argv[1]).report((ROOT / "docs/reference/promises.md").read_text()), sep="\n")
