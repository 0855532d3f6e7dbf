"""Calls to a Kubernetes API server. Bodies and replies are the API's own JSON."""

from __future__ import annotations

import json
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote, unquote, urlencode, urlsplit

from ..errors import GroundworkError, root_cause
from ..files import write_private
from ..once import Once
from ..operation import Params, Runtime
from ..reconcile.parallel import THREADS, side_by_side
from ..reconcile.target import Target
from ..reconcile.values import UNKNOWN
from ..redaction import without_tokens
from .quotes import without_objects
from .sdk import kubernetes, require_sdk, urllib3
from .sign_in import accept_old_authorities, sign_in
from .target import kubeconfig_for
from .terms import UNREACHED
from .tunnel import NoTunnel, tunnel

Object = dict[str, Any]

NAMESPACES = "/api/v1/namespaces"
APPLY = "application/apply-patch+yaml"
MERGE = "application/merge-patch+json"
# For a login that can't see kube-system.
HIDDEN_UID = "unknown"
DRY_RUN_PAUSES = (0.1, 0.2, 0.4, 0.8)
METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json"
_RETRIES_ERRORS = ContextVar("retries_errors", default=True)


class Refused(GroundworkError):
    """The API server answered with an error."""

    def __init__(self, method: str, path: str, status: int, reason: str, reply: Any = None) -> None:
        self.status, self.reason = status, without_objects(reason)
        # Every API server has the core group, and says with a Status what is not in it. Of other groups it says less.
        always_served = path == "/apis" or f"{path}/".startswith("/api/v1/")
        is_status = isinstance(reply, dict) and reply.get("kind") == "Status"
        self.is_absence = status == 404 and (is_status or not always_served)
        details = reply.get("details") or {} if isinstance(reply, dict) else {}
        self.causes: list[str] = [cause.get("message", "") for cause in details.get("causes") or []]
        hint = " Check the kubeconfig's token, certificate or exec command." if status == 401 else ""
        super().__init__(f"{method} {path} got {status}: {self.reason.rstrip('.')}.{hint}")


class Unreachable(GroundworkError):
    """No answer came."""


class Cluster:
    def __init__(self, params: Params, runtime: Runtime, folder: Path, cleanup: ExitStack) -> None:
        self.params = params
        self.runtime = runtime
        # Private, and gone after the call: the kubeconfig, keys, values and credentials are written only here.
        self.folder = folder
        self.kubeconfig = folder / "kubeconfig"
        # False in a plan that also builds the cluster, and for one that is gone.
        self.exists = params["kubeconfig"] not in UNREACHED
        # That of the kubeconfig's context. It is only ever one more place to look in.
        self.default_namespace: str | None = None
        # What could not be seen, for the reader of a plan.
        self.notices: set[str] = set()
        # By path, what `items_if_allowed` was told.
        self.denials: dict[str, Refused] = {}
        # The server's time at its last reply.
        self.date = ""
        self._in_use = {"kube-system"}
        self._once, self._lock, self._cleanup = Once(), threading.Lock(), cleanup
        if self.exists:
            self._connect(kubeconfig_for(params), cleanup)

    @property
    def server(self) -> str:
        return self._config.host if self.exists else UNKNOWN

    @property
    def kubeconfig_for_writes(self) -> Path:
        """For a program. Under a lease, it leads through a fence."""
        return self._once("fence", self._fence) if self.runtime.is_leased else self.kubeconfig

    def work_in(self, namespaces: Iterable[str]) -> None:
        self._in_use = self._in_use | set(namespaces)

    @property
    def namespaces(self) -> dict[str, Object]:
        """Their metadata by name, as first read. Where they can't be listed, only those of `work_in`."""

        def listed() -> dict[str, Object] | None:
            items = self.items_if_allowed(NAMESPACES, metadata_only=True)
            return None if items is None else {one["metadata"]["name"]: one for one in items}

        if (everything := self._once("namespaces", listed)) is not None:
            return everything
        return self._once(frozenset(self._in_use), partial(self._namespaces_by_name, self._in_use))

    def _namespaces_by_name(self, names: Iterable[str]) -> dict[str, Object]:
        def read(name: str) -> Object | None:
            try:
                return self.get(f"{NAMESPACES}/{quote(name, safe='')}")
            except Refused as error:
                if error.status != 403:
                    raise
                # Whoever has rights in it has a role binding there, so it exists.
                return {"metadata": {"name": name, "uid": HIDDEN_UID}}

        found = side_by_side(partial(self._once, ("namespace", name), partial(read, name)) for name in sorted(names))
        return {one["metadata"]["name"]: one for one in found if one}

    @property
    def terminating_namespaces(self) -> set[str]:
        """What is in one looks whole until the controller comes to it, and is as good as gone."""
        return {name for name, one in self.namespaces.items() if one["metadata"].get("deletionTimestamp")}

    @property
    def uid(self) -> str:
        """That of kube-system, which stays when the address changes, and is new when the cluster is built again."""
        if not self.exists:
            return UNKNOWN
        return self.namespaces["kube-system"]["metadata"]["uid"] if "kube-system" in self.namespaces else HIDDEN_UID

    @property
    def target(self) -> Target | None:
        return None if self.uid in (UNKNOWN, HIDDEN_UID) else Target("kubernetes", self.uid, self.server)

    def call(
        self, method: str, path: str, body: Any = None, headers: dict[str, str] | None = None, **query: Any
    ) -> Any:
        if not self.exists:
            raise GroundworkError(f"the cluster is still {UNKNOWN}")
        for pause in DRY_RUN_PAUSES if "dryRun" in query else ():
            try:
                return self._signed_in(method, path, body, headers, query)
            except Refused as error:
                # A webhook that is down is a 500 too, and a dry run is there to see that.
                if error.status != 500 or "webhook" in error.reason:
                    raise
            time.sleep(pause)
        return self._signed_in(method, path, body, headers, query)

    def _signed_in(self, *request: Any) -> Any:
        try:
            return self._send(*request)
        except Refused as error:
            # An exec plugin's token can end before its time, as it does with the credentials that signed it.
            if error.status != 401 or not self._plugin:
                raise
        self._plugin.forget()
        return self._send(*request)

    def _send(self, method: str, path: str, body: Any, headers: dict[str, str] | None, query: dict[str, Any]) -> Any:
        self.runtime.exit_if_abandoned()
        query = {name: value for name, value in query.items() if value is not None}
        try:
            response = self._pool.request(
                method,
                f"{self._config.host.rstrip('/')}{path}?{urlencode(query)}",
                body=None if body is None else json.dumps(body).encode(),
                headers=self._headers(headers or {}),
                retries=self._retries(method, dry_run="dryRun" in query, eviction=path.endswith("/eviction")),
                timeout=urllib3.Timeout(connect=5, read=90),
            )
        except urllib3.exceptions.HTTPError as error:
            raise Unreachable(f"Can't reach the cluster at {self._route}: {root_cause(error)}.") from None
        self.date = response.headers.get("Date", "")
        try:
            reply = json.loads(response.data)
        except ValueError:
            reply = None
        if response.status >= 300 or not isinstance(reply, dict):
            reason = (
                reply.get("message", "") if isinstance(reply, dict) else response.data[:200].decode(errors="replace")
            )
            raise Refused(method, path, response.status, reason.strip(), reply)
        return reply

    def call_unless_gone(self, method: str, path: str, body: Any = None, **more: Any) -> Any:
        try:
            return self.call(method, path, body, **more)
        except Refused as error:
            if error.is_absence:
                return None
            raise

    def get(self, path: str) -> Object | None:
        return self.call_unless_gone("GET", path) if self.exists else None

    def items(self, path: str, *, metadata_only: bool = False, **selectors: str) -> list[Object]:
        found: list[Object] = []
        token = None
        headers = {"Accept": METADATA_ONLY} if metadata_only else None
        while self.exists:
            page = self.call_unless_gone("GET", path, headers=headers, limit=500, **selectors, **{"continue": token})
            found += page.get("items") or [] if page else []
            if not (token := page and page["metadata"].get("continue")):
                break
        return found

    def items_if_allowed(self, path: str, *, metadata_only: bool = False, **selectors: str) -> list[Object] | None:
        try:
            return self.items(path, metadata_only=metadata_only, **selectors)
        except Refused as error:
            if error.status != 403:
                raise
            self.denials[path] = error
            return None

    def patch(self, path: str, body: Object, how: str = MERGE, **query: Any) -> Object:
        return self.call("PATCH", path, body, {"Content-Type": how}, **query)

    def delete(self, path: str) -> None:
        self.call_unless_gone("DELETE", path, {"propagationPolicy": "Background"})

    def _connect(self, kubeconfig: Object, cleanup: ExitStack) -> None:
        require_sdk()
        self.default_namespace = kubeconfig["contexts"][0]["context"].pop("namespace", None)
        cluster = kubeconfig["clusters"][0]["cluster"]
        proxy = cluster.get("proxy-url") or ""
        self._route = cluster["server"] + (f" through {_without_password(proxy)}" if proxy else "")
        if proxy.startswith("ssh://"):
            try:
                proxy = cluster["proxy-url"] = cleanup.enter_context(tunnel(proxy, cluster["server"]))
            except NoTunnel as error:
                raise Unreachable(f"Can't reach the cluster at {self._route}: {error}.") from None
        self.kubeconfig.touch(0o600)
        self.kubeconfig.write_text(json.dumps(kubeconfig))
        self._config = kubernetes.client.Configuration()
        self._config.connection_pool_maxsize = 2 * THREADS
        self._target = kubeconfig
        with _reading_the_kubeconfig():
            self._plugin = sign_in(kubeconfig, self._config, self.folder, self.runtime)
        if not self._config.verify_ssl:
            urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)
        if proxy:
            self._use_proxy(proxy)
        try:
            self._pool = kubernetes.client.rest.RESTClientObject(self._config).pool_manager
        except (ImportError, urllib3.exceptions.ProxySchemeUnknown):
            raise GroundworkError(
                f"Can't use the proxy for {self._route}. It must be http, ssh or socks5, and the last needs:"
                f" {sys.executable} -m pip install --upgrade kubernetes PySocks"
            ) from None
        with _reading_the_kubeconfig():
            accept_old_authorities(self._pool)

    def _fence(self) -> Path:
        from .fencing import fenced

        # The way that this client has taken, which may be the environment's.
        proxy = "" if type(self._pool) is urllib3.PoolManager else self._config.proxy.replace("socks5h:", "socks5:", 1)
        if not (url := self._cleanup.enter_context(fenced(self.server, proxy, self.runtime.exit_if_abandoned))):
            return self.kubeconfig
        kubeconfig = json.loads(self.kubeconfig.read_text())
        kubeconfig["clusters"][0]["cluster"]["proxy-url"] = url
        write_private(file := self.folder / "fenced-kubeconfig", json.dumps(kubeconfig))
        return file

    @cached_property
    def _retry_class(self) -> Any:
        before_each_request = self.runtime.exit_if_abandoned

        class Retry(urllib3.Retry):
            def sleep(self, response: Any = None) -> None:
                super().sleep(response)
                before_each_request()

        return Retry

    def _use_proxy(self, url: str) -> None:
        """As Helm does: whatever NO_PROXY says, with the URL's login, and with names resolved at the far end."""
        self._config.proxy, self._config.no_proxy = url.replace("socks5://", "socks5h://", 1), None
        if (parts := urlsplit(url)).username and parts.scheme.startswith("http"):
            login = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
            self._config.proxy_headers = urllib3.make_headers(proxy_basic_auth=login)

    def _headers(self, more: dict[str, str]) -> Any:
        own = {"Content-Type": "application/json", "User-Agent": "groundwork"}
        headers = urllib3.HTTPHeaderDict(own | self._auth() | more)
        # Helm acts as whom the kubeconfig names, and the Python client would not.
        user = self._target["users"][0]["user"]
        acting = [("User", user.get("as")), ("Uid", user.get("as-uid"))]
        acting += [("Group", group) for group in user.get("as-groups") or []]
        for key, values in (user.get("as-user-extra") or {}).items():
            acting += [(f"Extra-{quote(key, safe='')}", value) for value in values]
        for name, value in acting:
            if value:
                headers.add(f"Impersonate-{name}", value)
        return headers

    def _auth(self) -> dict[str, str]:
        # Asked for each request, so that an exec plugin's token is renewed during a long wait.
        if self._plugin and (token := self._plugin.credential().get("token")):
            return {"authorization": f"Bearer {token}"}
        with self._lock:
            return {setting["key"]: setting["value"] for setting in self._config.auth_settings().values()}

    def _retries(self, method: str, *, dry_run: bool, eviction: bool) -> Any:
        # Every write that is sent is safe to repeat.
        statuses = (429, 502, 503, 504) if dry_run else (429, 500, 502, 503, 504)
        patience = 10 if self.params["phase"] in ("apply", "prune") else 2
        return self._retry_class(
            total=None,
            connect=patience,
            read=patience,
            # Before a namespace goes, every kind is listed in it: one of so many reads will be unlucky.
            status=max(6, patience) if method == "GET" else 6,
            other=0,
            allowed_methods=None,
            # A disruption budget answers an eviction with 429, and the drain asks again by itself.
            status_forcelist=() if eviction or not _RETRIES_ERRORS.get() else statuses,
            respect_retry_after_header=_RETRIES_ERRORS.get(),
            backoff_factor=0.2,
            backoff_max=10,
            raise_on_status=False,
        )


@contextmanager
def without_retries() -> Iterator[None]:
    """Within this, and on this thread, the server's first error is final."""
    token = _RETRIES_ERRORS.set(False)
    try:
        yield
    finally:
        _RETRIES_ERRORS.reset(token)


@contextmanager
def _reading_the_kubeconfig() -> Iterator[None]:
    try:
        yield
    except (kubernetes.config.ConfigException, OSError, ValueError) as error:
        raise GroundworkError(f"Can't use the kubeconfig: {error}") from None


def _without_password(proxy: str) -> str:
    return proxy if proxy.startswith("ssh://") else without_tokens(proxy)


@contextmanager
def connected(params: Params, runtime: Runtime) -> Iterator[Cluster]:
    with TemporaryDirectory(dir=runtime.scratch) as folder, ExitStack() as cleanup:
        yield Cluster(params, runtime, Path(folder), cleanup)
