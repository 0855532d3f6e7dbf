"""One control plane on loopback."""

import contextlib
import json
import secrets
import ssl
from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

import yaml

from .. import flux  # The module, not its names: it imports this package too.
from ..front import KubeFront
from ..leases import LEASE, work_among
from .api import Api, Json
from .audit import POLICY, USER, Request, requests_in, writes_in
from .etcd import Etcd
from .kubelet import NODE, Kubelet
from .operators import start_operators
from .pki import Authority, key_pem, new_key, write_private
from .process import Child, free_ports

SYSTEM_NAMESPACES = ("default", "kube-system", "kube-public", "kube-node-lease")
USERS = (USER, "somebody", "controllers", "kubelet", "operators", "argocd", "flux")


class KubeLab:
    def __init__(self, directory: Path, token_webhook: str | None = None) -> None:
        """`token_webhook` is the URL of a service that reviews the tokens that the API server does not know."""
        self._token_webhook = token_webhook
        self.directory = Path(directory).resolve()
        self.kubeconfig = self.directory / "kubeconfig"
        self.audit_log = self.directory / "audit.jsonl"
        self._tokens = {user: secrets.token_hex(16) for user in USERS}
        self.token = self._tokens[USER]
        self._children: list[Child] = []
        self._forgotten = 0

    def __enter__(self) -> Self:
        self._authority = Authority(self.directory)
        self.ca_file = self._authority.file
        with contextlib.ExitStack() as stack:
            self._etcd = Etcd(self.directory, stack)
            [self._port] = free_ports(1)
            self.url = f"https://127.0.0.1:{self._port}"
            self._api = self.client("somebody")
            self._write_files()
            stack.callback(self.stop_api)
            self.start_api()
            self._kubelet = Kubelet(self.client("kubelet"), flux.startup_error)
            self._kubelet.start(stack)
            start_operators(self.client("operators"), stack)
            self.flux = stack.enter_context(flux.FluxControllers(self.client("flux"), self.directory / "flux"))
            self._children[-1].wait_until(self._furnished)
            self._etcd.remember()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def client(self, user: str) -> Api:
        """For one of USERS."""
        return Api(self._port, self._authority.pem.decode(), user, self._tokens[user])

    def kubeconfig_of(self, user: str) -> bytes:
        cluster = {"server": self.url, "certificate-authority-data": b64encode(self._authority.pem).decode()}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "lab",
            "clusters": [{"name": "lab", "cluster": cluster}],
            "users": [{"name": user, "user": {"token": self._tokens[user]}}],
            "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": user}}],
        }
        return yaml.safe_dump(config).encode()

    def _write_files(self) -> None:
        self._certificate, self._key = self._authority.server_files()
        tokens = "".join(f"{token},{user},{user},system:masters\n" for user, token in self._tokens.items())
        files = {
            self.kubeconfig.name: self.kubeconfig_of(USER),
            self.audit_log.name: b"",
            "controllers.kubeconfig": self.kubeconfig_of("controllers"),
            "tokens.csv": tokens.encode(),
            "accounts.key": key_pem(new_key()),
            "audit-policy.json": json.dumps(POLICY).encode(),
        }
        if self._token_webhook:
            webhook = {
                "current-context": "lab",
                "clusters": [{"name": "lab", "cluster": {"server": self._token_webhook}}],
                "contexts": [{"name": "lab", "context": {"cluster": "lab"}}],
            }
            files["webhook.kubeconfig"] = yaml.safe_dump(webhook).encode()
        for name, content in files.items():
            write_private(self.directory / name, content)

    def _furnished(self) -> bool:
        """Whether the controllers have made what every cluster has."""
        parts = ("serviceaccounts/default", "configmaps/kube-root-ca.crt")
        roles = "/apis/rbac.authorization.k8s.io/v1/clusterroles"
        return all(
            self.get(f"/api/v1/namespaces/{namespace}/{part}") for namespace in SYSTEM_NAMESPACES for part in parts
        ) and all(self.get(f"{roles}/{role}").get("rules") for role in ("view", "edit", "admin"))

    def _api_server_flags(self) -> dict[str, object]:
        webhook = {
            "authentication-token-webhook-config-file": self.directory / "webhook.kubeconfig",
            "authentication-token-webhook-version": "v1",
            "authentication-token-webhook-cache-ttl": "0s",
        }
        return {
            **(webhook if self._token_webhook else {}),
            "etcd-servers": self._etcd.url,
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "secure-port": self._port,
            "endpoint-reconciler-type": "none",
            "tls-cert-file": self._certificate,
            "tls-private-key-file": self._key,
            "client-ca-file": self.ca_file,
            "token-auth-file": self.directory / "tokens.csv",
            "authorization-mode": "RBAC",
            "allow-privileged": "true",
            "service-cluster-ip-range": "10.96.0.0/16",
            "service-account-issuer": "https://kubernetes.default.svc",
            "service-account-key-file": self.directory / "accounts.key",
            "service-account-signing-key-file": self.directory / "accounts.key",
            "audit-policy-file": self.directory / "audit-policy.json",
            "audit-log-path": self.audit_log,
            "audit-log-mode": "blocking",
            "audit-log-maxsize": 100_000,  # Megabytes: never rotate.
        }

    def _controller_flags(self) -> dict[str, object]:
        return {
            "kubeconfig": self.directory / "controllers.kubeconfig",
            "secure-port": 0,
            "leader-elect": "false",
            "service-account-private-key-file": self.directory / "accounts.key",
            "root-ca-file": self.ca_file,
            "flex-volume-plugin-dir": self.directory / "flex",
            "kube-api-qps": 500,
            "kube-api-burst": 1000,
            "pvclaimbinder-sync-period": "2s",
            "controllers": "*,-node-lifecycle-controller",  # It would miss the node's heartbeat.
        }

    def start_api(self) -> None:
        """Start the API server, if it is stopped, on the same port and with the same data."""
        if self._children:
            return
        self._children.append(Child(self.directory, "kube-apiserver", self._api_server_flags()))
        self._children[0].wait_until(lambda: self.get("/readyz"))
        self._children.append(Child(self.directory, "kube-controller-manager", self._controller_flags()))

    def stop_api(self) -> None:
        """The controllers stop too: left running, they would back off for up to half a minute."""
        while self._children:
            self._children.pop().stop()

    @contextlib.contextmanager
    def scheduling(self) -> Iterator[None]:
        """Within the block the real scheduler places pods, on nodes that the caller adds, and volumes are folders."""
        flags = {"kubeconfig": self.directory / "controllers.kubeconfig", "secure-port": 0, "leader-elect": "false"}
        self.call("DELETE", f"/api/v1/nodes/{NODE}")
        scheduler = Child(self.directory, "kube-scheduler", flags)
        try:
            with self._kubelet.beside_a_scheduler(self.directory / "volumes"):
                yield
        finally:
            scheduler.stop()

    @contextlib.contextmanager
    def stand_in_node(self, name: str) -> Iterator[None]:
        """One that the scheduler can use, as it can a `real_node`."""
        self._kubelet.register(name)
        yield

    def front(self) -> KubeFront:
        """It has the same certificate, and passes tokens on."""
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self._certificate, self._key)
        front = KubeFront(self._api.connection, tls)
        front.somebody = {"Authorization": self._api.headers["Authorization"]}
        return front

    def client_certificate(self) -> tuple[bytes, bytes]:
        return self._authority.client(f"CN={USER},O=system:masters")

    def call(self, method: str, path: str, body: Json | None = None) -> Any:
        """Act as another administrator, who is not logged. PATCH is a merge patch."""
        return self._api.call(method, path, body)

    def get(self, path: str) -> Any:
        return self._api.get(path)

    def requests(self) -> list[Request]:
        return requests_in(self.audit_log, self._forgotten)

    def writes(self) -> list[Request]:
        return work_among(writes_in(self.audit_log, self._forgotten))

    def lease_writes(self) -> list[Request]:
        return [write for write in writes_in(self.audit_log, self._forgotten) if write.is_lease]

    def leases(self) -> list[str]:
        """Each as NAMESPACE/NAME."""
        found = [one["metadata"] for one in self._api.items("/apis/coordination.k8s.io/v1/leases")]
        return [f"{one['namespace']}/{one['name']}" for one in found if one["name"].startswith(LEASE)]

    def forget_requests(self) -> None:
        self._forgotten = self.audit_log.read_bytes().rfind(b"\n") + 1

    def remember(self) -> None:
        """Take the present contents as those that `reset` goes back to."""
        self._settle()
        self._etcd.remember()

    def snapshot(self) -> dict[str, Json]:
        self._settle()
        return self._etcd.contents()

    def _settle(self) -> None:
        """While Flux builds, the store is quiet and the work is not done."""
        if self._children:
            self.flux.wait_until_idle()

    def reset(self, snapshot: dict[str, Json] | None = None) -> None:
        """Go back to a snapshot, or to the cluster as it was when it started."""
        self.start_api()
        with self.flux.resetting():
            self._etcd.restore(snapshot)
        self.forget_requests()
