"""Signing with an API key."""

from __future__ import annotations

from typing import Any

from .sdk import oci, serialization


def private_key(pem: str, pass_phrase: str | None) -> Any:
    # A profile inherits DEFAULT's pass phrase even if its own key has none.
    password = pass_phrase.encode() if pass_phrase and "ENCRYPTED" in pem else None
    # The SDK's loader proves the key's primes, which takes each task longer than all its requests. It is the
    # user's own key, and OCI refuses a bad signature.
    return serialization.load_pem_private_key(pem.encode(), password, unsafe_skip_rsa_key_validation=True)


def api_key_signer(config: dict[str, Any], key: Any) -> Any:
    signer = oci.signer.Signer.__new__(oci.signer.Signer)
    signer.api_key, signer.private_key = f"{config['tenancy']}/{config['user']}/{config['fingerprint']}", key
    headers = ["date", "(request-target)", "host"], ["content-length", "content-type", "x-content-sha256"]
    signer.create_signers(signer.api_key, key, *headers)
    return signer
