"""Finding a part with a login that can't list in all namespaces: from those that are named, along the part's marks."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

from ..errors import GroundworkError
from ..reconcile.model import Scope
from ..reconcile.parallel import side_by_side
from .cluster import Cluster, Object

_OPTIONS_WITH_KEYS = ("made_earlier", "allow_delete", "forget", "hold")


def valid_names(namespaces: Iterable[object]) -> set[str]:
    return {name for name in namespaces if isinstance(name, str) and re.fullmatch(r"[a-z0-9-]{1,63}", name)}


@dataclass
class Search:
    cluster: Cluster
    scope: Scope
    # What is looked for, in the plural.
    what: str
    found: list[Object] = field(default_factory=list)
    searched: set[str] = field(default_factory=set)
    # Where the part has been, and this login may not look.
    closed: set[str] = field(default_factory=set)

    def run(
        self,
        listed: Iterable[object],
        read: Callable[[str], list[Object] | None],
        leads: Callable[[Object], Iterable[str]],
    ) -> None:
        """`read` gives None where it is forbidden. `leads` are the other namespaces that an object's mark names."""
        known = valid_names([*listed, *self._in_keys()])
        tried: set[str] = set()
        while names := sorted((known | valid_names([self.cluster.default_namespace])) - tried):
            tried.update(names)
            for name, found in zip(names, side_by_side(partial(read, name) for name in names), strict=True):
                self.searched |= set() if found is None else {name}
                self.found += found or []
            known |= valid_names(name for one in self.found for name in leads(one))
        self.closed = known - self.searched
        self.cluster.work_in(self.searched)
        self._tell()

    def require_a_place(self, denial: Exception) -> None:
        if not self.searched:
            raise GroundworkError(
                f"This login can't list {self.what} in all namespaces, and no namespace that it may read is named. To"
                f" say where to look, keep the {self.what} listed with state: absent, or set the namespace of the"
                f" kubeconfig's context. {denial}"
            )

    def _in_keys(self) -> list[str]:
        """The key of a release and that of an object both end in NAMESPACE/NAME."""
        prefix = self.scope.full_key("")
        keys = [key for option in _OPTIONS_WITH_KEYS for key in self.cluster.params[option] if key.startswith(prefix)]
        return [steps[-2] for key in keys if len(steps := key.split("/")) > 2]

    def _tell(self) -> None:
        part, notices = self.scope.part, self.cluster.notices
        notices.add(
            f"{part}: this login can't list all {self.what} of the cluster, so it looked only in the namespaces"
            f" {', '.join(sorted(self.searched)) or '(none)'}. What the part has anywhere else stays."
        )
        if self.closed:
            notices.add(
                f"{part}: it had {self.what} in {', '.join(sorted(self.closed))}, where this login may not look."
                " Any that are still there stay."
            )
