"""Loads, once, what nearly every task of a run would otherwise load in its own worker."""

from __future__ import annotations

from ansible.plugins.loader import filter_loader, lookup_loader


def warm_up() -> None:
    filter_loader.get("ansible.builtin.default")
    lookup_loader.get("groundwork.platform.secret_input", class_only=True)
    filter_loader.get("groundwork.platform.oci_openshift_outputs")
