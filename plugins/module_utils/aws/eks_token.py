"""A kubeconfig's exec plugin: prints a token for the EKS cluster CLUSTER in REGION. It needs botocore alone."""

from __future__ import annotations

import base64
import json
import sys
from datetime import UTC, datetime, timedelta

API_VERSION = "client.authentication.k8s.io/v1beta1"
# EKS accepts a token for 15 minutes.
LIFETIME = timedelta(minutes=14)


def token(cluster: str, region: str) -> str:
    from botocore.auth import SigV4QueryAuth
    from botocore.awsrequest import AWSRequest
    from botocore.session import Session

    credentials = Session().get_credentials()
    if credentials is None:
        sys.exit("No AWS credentials were found.")
    # The request is only signed here. It is EKS that sends it, to learn who we are.
    host = f"sts.{region}.amazonaws.com{'.cn' if region.startswith('cn-') else ''}"
    url = f"https://{host}/?Action=GetCallerIdentity&Version=2011-06-15"
    request = AWSRequest("GET", url, {"x-k8s-aws-id": cluster})
    SigV4QueryAuth(credentials.get_frozen_credentials(), "sts", region, expires=60).add_auth(request)
    return "k8s-aws-v1." + base64.urlsafe_b64encode(request.url.encode()).decode().rstrip("=")


if __name__ == "__main__":
    expiry = (datetime.now(UTC) + LIFETIME).strftime("%Y-%m-%dT%H:%M:%SZ")
    status = {"token": token(*sys.argv[1:]), "expirationTimestamp": expiry}
    print(json.dumps({"apiVersion": API_VERSION, "kind": "ExecCredential", "status": status}))
