"""A kubeconfig's exec plugin: prints a token for an EKS cluster. It needs botocore alone.

Its arguments are the cluster, its region, and optionally a private file that keeps the last token. A role to assume
comes in a variable, since its external id is not for a command line. Saved kubeconfigs rely on all of that, and on
this file's path.
"""

from __future__ import annotations

import base64
import fcntl
import json
import os
import re
import sys
import time
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

API_VERSION = "client.authentication.k8s.io/v1beta1"
# EKS accepts a token for 15 minutes.
LIFETIME_SECONDS = 14 * 60
# Loading botocore takes longer than most of the tasks and helm commands that ask.
REUSE_SECONDS = 10
ROLE_VARIABLE = "GROUNDWORK_AWS_ROLE"


def role_fetcher(
    make_client: Any, source: Any, request: dict[str, str], sts: dict[str, Any], folder: str | None
) -> Any:
    """Hands out the role's keys from `folder` while they have over 15 minutes left, and so outlive a token."""
    from botocore.credentials import AssumeRoleCredentialFetcher
    from botocore.utils import JSONFileCache

    kept = JSONFileCache(folder, partial(json.dumps, default=str)) if folder else None
    return AssumeRoleCredentialFetcher(partial(make_client, **sts), source, request["RoleArn"], request, cache=kept)


@cache
def partition(region: str) -> dict[str, Any]:
    """Its `name` and `dnsSuffix`. As in the SDK, a region that fits none is in the usual one."""
    from botocore.loaders import Loader

    known = {one["id"]: one for one in Loader().load_data("partitions")["partitions"]}
    return next((one for one in known.values() if re.match(one["regionRegex"], region)), known["aws"])["outputs"]


def credential(cluster: str, region: str, keys: object) -> str:
    from botocore.auth import SigV4QueryAuth
    from botocore.awsrequest import AWSRequest

    # The request is only signed here. It is EKS that sends it, to learn who the caller is.
    host = f"sts.{region}.{partition(region)['dnsSuffix']}"
    url = f"https://{host}/?Action=GetCallerIdentity&Version=2011-06-15"
    request = AWSRequest("GET", url, {"x-k8s-aws-id": cluster})
    SigV4QueryAuth(keys, "sts", region, expires=60).add_auth(request)
    status = {
        "token": "k8s-aws-v1." + base64.urlsafe_b64encode(request.url.encode()).decode().rstrip("="),
        "expirationTimestamp": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + LIFETIME_SECONDS)),
    }
    return json.dumps({"apiVersion": API_VERSION, "kind": "ExecCredential", "status": status})


def _keys() -> Any:
    from botocore.credentials import DeferredRefreshableCredentials
    from botocore.exceptions import BotoCoreError, ClientError
    from botocore.session import Session

    try:
        session = Session()
        keys = session.get_credentials() or sys.exit("No AWS credentials were found.")
        if role := os.getenv(ROLE_VARIABLE):
            fetcher = role_fetcher(session.create_client, keys, **json.loads(role))
            keys = DeferredRefreshableCredentials(fetcher.fetch_credentials, "assume-role")
        return keys.get_frozen_credentials()
    except (BotoCoreError, ClientError) as error:
        sys.exit(f"Can't sign in to AWS: {error}")


def main(cluster: str, region: str, kept: str = "") -> None:
    if not kept:
        print(credential(cluster, region, _keys()))
        return
    last = Path(kept)
    # Of the helm commands that ask at once, only the first loads botocore. The lock ends with this process.
    with suppress(OSError):  # NFS has no such lock.
        fcntl.flock(os.open(last.parent, os.O_RDONLY), fcntl.LOCK_EX)
    if time.time() - last.stat().st_mtime > REUSE_SECONDS:
        os.umask(0o077)
        new = Path(f"{kept}.{os.getpid()}")
        new.write_text(credential(cluster, region, _keys()))
        new.replace(last)
    print(last.read_text())


if __name__ == "__main__":
    main(*sys.argv[1:])
