"""The thread that runs both controllers. What they must remember is in the objects' status, so a restored cluster
needs no help."""

import contextlib
import threading
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path
from typing import Self

from ..kube.api import Api, KubeError
from ..kube.watch import OVERTAKEN, Standby
from . import pods
from .artifacts import Artifacts
from .kustomizations import Kustomizations
from .sources import Sources

GATE = (
    "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
    "?fieldSelector=metadata.name=gitrepositories.source.toolkit.fluxcd.io"
)
RETRY = 0.5


class FluxControllers:
    def __init__(self, api: Api, directory: Path) -> None:
        artifacts = Artifacts(api, directory)
        self._api = api
        self._controllers = (Sources(api, artifacts), Kustomizations(api, artifacts))
        self._wake, self._working = threading.Event(), threading.Lock()
        self._paused = self._stopping = False

    def __enter__(self) -> Self:
        inputs = [pods.PODS, *(each.collection for each in self._controllers)]
        self._watches = Standby(self._api, GATE, "Established", inputs, self._wake.set)
        self._thread = threading.Thread(target=self._work, name="flux", daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._watches.stop()
        self._stopping = True
        self._wake.set()
        self._thread.join()

    def pause(self) -> None:
        """Nothing is written once this returns, until `resume` or the cluster's `reset`."""
        with self._working:
            self._paused = True

    def resume(self) -> None:
        self._paused = False
        self._wake.set()

    @contextlib.contextmanager
    def resetting(self) -> Iterator[None]:
        """Keep still while the cluster's contents are replaced."""
        with self._working:
            yield
        self.resume()

    def wait_until_idle(self) -> None:
        """Returns when all that is due has been done. It does not wait for a controller's pod to start."""
        with self._working:
            for _ in range(100):
                if not self._pass():
                    return
        raise RuntimeError("Flux's stand-in keeps finding work")

    def _pass(self) -> bool:
        """Returns whether there was anything to do."""
        busy = False
        for controller in () if self._paused else self._controllers:
            for process in pods.running(self._api, controller.name):
                for item in filter(process.watches, self._api.items(controller.collection)):
                    try:
                        busy |= controller.handle(item, process)
                    except pods.Stopped:
                        return True
                    except KubeError as error:
                        if error.status not in OVERTAKEN:
                            raise
                        busy |= error.status == 409
        return busy

    def _work(self) -> None:
        retry: float | None = None
        while True:
            self._wake.wait(retry)
            self._wake.clear()
            if self._stopping:
                return
            with self._working:
                try:
                    retry = RETRY if self._pass() else None
                except (OSError, HTTPException):
                    retry = RETRY
