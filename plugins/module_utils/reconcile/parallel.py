"""Running reads side by side, and writes in the order of what needs what."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from graphlib import TopologicalSorter
from typing import TypeVar

from ..errors import GroundworkError

T = TypeVar("T")
Node = TypeVar("Node", bound=Hashable)

THREADS = 8


def side_by_side(calls: Iterable[Callable[[], T]]) -> list[T]:
    listed = list(calls)
    if len(listed) < 2:
        return [call() for call in listed]
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(lambda call: call(), listed))


@contextmanager
def meanwhile(calls: Iterable[Callable[[], object]]) -> Iterator[None]:
    """They run beside the block, and end with it."""
    with ThreadPoolExecutor(THREADS) as pool:
        started = list(map(pool.submit, calls))
        yield
    for one in started:
        one.result()


def in_order(
    needs: Mapping[Node, Iterable[Node]], run: Callable[[Node], object], threads: int = THREADS
) -> dict[Node, GroundworkError]:
    """Run each node after those that it needs. A failure holds back only what needs the failed node."""
    graph = TopologicalSorter(needs)
    graph.prepare()
    failures: dict[Node, GroundworkError] = {}
    running: dict[Future[object], Node] = {}
    with ThreadPoolExecutor(threads) as pool:
        while True:
            running.update({pool.submit(run, node): node for node in graph.get_ready()})
            if not running:
                return failures
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                node = running.pop(future)
                try:
                    future.result()
                except GroundworkError as error:
                    failures[node] = error
                else:
                    graph.done(node)
