"""One branch of a remote repository, seen through a shallow bare clone."""

from __future__ import annotations

import random
import re
import shutil
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from ..once import Once
from .binary import Git
from .failures import GitFailed

READ_ATTEMPTS = 4
_FETCHED = "refs/groundwork/fetched"
_DRAFT = "refs/groundwork/draft"
_WHAT = {"040000": "folder", "120000": "symbolic link", "160000": "submodule"}


@dataclass(frozen=True)
class Entry:
    mode: str
    id: str
    size: int

    @property
    def what(self) -> str:
        return _WHAT.get(self.mode, "file")


def pause(attempt: int) -> None:
    """At random, so that those who collided do not collide again."""
    time.sleep(random.uniform(0, min(0.1 * 2**attempt, 5)))


class Branch:
    def __init__(self, git: Git, name: str | None) -> None:
        self._git = git
        self.name = name or ""
        self.head: str | None = None
        # Why it can't be used.
        self.problem = ""
        # All that its head holds, by path.
        self.entries: dict[str, Entry] = {}

    def refresh(self, replies: Once | None = None) -> None:
        """With the `replies` of a plan, the clone asks only once what the repository has."""
        git = self._git
        ask = partial(self._ask, "ls-remote", "--heads" if self.name else "--symref", "--", git.url)
        listing = replies(git.path, ask) if replies else ask()
        heads = {name: commit for commit, name in re.findall(r"(?m)^(\w+)\trefs/heads/(.+)$", listing)}
        if not self.name:
            default = re.search(r"(?m)^ref: refs/heads/(.+)\tHEAD$", listing)
            self.name = default[1] if default else self._unborn_default()
        if not git.path.exists():
            long_ids = any(len(commit) > 40 for commit in heads.values())
            git.local("init", "--bare", "--template=", f"--object-format={'sha256' if long_ids else 'sha1'}")
        self.head, self.problem, self.entries = heads.get(self.name), "", {}
        if self.head:
            if self.head != self._fetched():
                self._ask("fetch", "--quiet", "--depth=2", "--no-tags", "--", git.url, f"+{self._ref}:{_FETCHED}")
                self.head = self._fetched()
            for line in git.local("ls-tree", "-rtlz", self.head).decode(errors="surrogateescape").split("\0")[:-1]:
                facts, _, path = line.partition("\t")
                mode, _, name, size = facts.split()
                self.entries[path] = Entry(mode, name, int(size.replace("-", "0")))
        elif heads:
            some = ", ".join(sorted(heads)[:5]) + (" and more" if len(heads) > 5 else "")
            self.problem = f"The Git repository {git.url} has no branch {self.name}. It has {some}"

    def last_changed(self, directory: str, author: str) -> bool:
        """Whether the head is a commit of this author's to this folder. For that, its parent is fetched with it."""
        if not self.head:
            return False
        last = self._git.local("log", "-1", "--format=%H %cn <%ce>", self.head, "--", f":(literal){directory or '.'}")
        return last.decode(errors="replace").strip() == f"{self.head} {author}"

    def read(self, paths: list[str]) -> dict[str, bytes]:
        asked = "".join(f"{self.entries[path].id}\n" for path in paths)
        output = self._git.local("cat-file", "--batch", stdin=asked.encode()) if paths else b""
        contents, end = {}, -1
        for path in paths:
            start = output.index(b"\n", end + 1) + 1
            end = start + self.entries[path].size
            contents[path] = output[start:end]
        return contents

    def filters(self, paths: list[str]) -> dict[str, str]:
        """The filter that the head's .gitattributes files give to each of these paths that has one."""
        # Before Git 2.40, a bare repository reads attributes only from an index.
        self._git.local("read-tree", str(self.head))
        asked = "".join(f"{path}\0" for path in paths).encode()
        answer = self._git.local("check-attr", "--cached", "-z", "--stdin", "filter", stdin=asked)
        names = answer.decode(errors="replace").split("\0")[2::3]
        unfiltered = ("unspecified", "unset", "set")
        return {path: name for path, name in zip(paths, names, strict=True) if name not in unfiltered}

    def commit(self, edits: Mapping[str, bytes | None], author: str, message: str) -> str:
        """A commit on top of the head, in the clone alone. None deletes a file."""
        script = [f"reset {_DRAFT}\ncommit {_DRAFT}\nmark :1\ncommitter {author} now\n".encode()]
        script += [_data(f"{message.strip()}\n".encode()), f"from {self.head}\n".encode() if self.head else b""]
        for path, content in edits.items():
            quoted = '"' + re.sub(r'(["\\])', r"\\\1", path) + '"'
            mode = self.entries[path].mode if path in self.entries else "100644"
            script += [f"D {quoted}\n".encode() if content is None else f"M {mode} inline {quoted}\n".encode()]
            script += [] if content is None else [_data(content)]
        script.append(b"\nget-mark :1\n")
        # This forces nothing but the run's own draft, which an earlier attempt may have left.
        made = self._git.local("fast-import", "--quiet", "--force", "--date-format=now", stdin=b"".join(script))
        return made.decode().strip()

    def push(self, commit: str) -> None:
        self._git.remote("push", "--porcelain", "--", self._git.url, f"{commit}:{self._ref}")

    def why_not_writable(self) -> str:
        """A dry run shows whether the credentials may push. The server's hooks and branch rules do not run."""
        commit = self.head or self.commit({}, "nobody <>", "Never sent")
        try:
            self._ask("push", "--porcelain", "--dry-run", "--", self._git.url, f"{commit}:{self._ref}")
        except GitFailed as failure:
            return "" if failure.rejected else f"No push would succeed. {failure}"
        return ""

    @property
    def _ref(self) -> str:
        return f"refs/heads/{self.name}"

    def _fetched(self) -> str:
        return self._git.local("for-each-ref", "--format=%(objectname)", _FETCHED).decode().strip()

    def _unborn_default(self) -> str:
        """Only a clone is told the name of a default branch that has no commit."""
        clone = self._git.private / "unborn"
        self._ask("clone", "--quiet", "--bare", "--depth=1", "--template=", "--", self._git.url, str(clone))
        name = self._git.local(f"--git-dir={clone}", "branch", "--show-current").decode().strip()
        if not self._git.path.exists():
            shutil.move(clone, self._git.path)
        return name or "main"

    def _ask(self, *arguments: str) -> str:
        """For what changes nothing on the server, and so is safe to repeat."""
        for attempt in range(1, READ_ATTEMPTS):
            try:
                return self._git.remote(*arguments)
            except GitFailed as failure:
                if failure.rejected or not failure.passing:
                    raise
            pause(attempt)
        return self._git.remote(*arguments)


def _data(content: bytes) -> bytes:
    return b"data %d\n%b\n" % (len(content), content)
