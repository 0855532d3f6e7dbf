"""The outputs, under the Terraform module's names."""

from __future__ import annotations

from typing import Any

import yaml

from .network import Resources, front_subnet
from .settings import Settings


def outputs(settings: Settings, network: Resources, balancers: Resources) -> dict[str, Any]:
    """The stack's outputs."""
    subnet = network[f"subnet/{front_subnet(settings)}"]["id"]
    cloud_controller = {
        "useInstancePrincipals": True,
        "compartment": settings.compartment_ocid,
        "vcn": network["vcn"]["id"],
        "loadBalancer": {
            "subnet1": subnet,
            "securityListManagementMode": "Frontend",
            "securityLists": {subnet: network[f"security_list/{front_subnet(settings)}"]["id"]},
        },
        "rateLimiter": {
            "rateLimitQPSRead": 20.0,
            "rateLimitBucketRead": 5,
            "rateLimitQPSWrite": 20.0,
            "rateLimitBucketWrite": 5,
        },
    }
    return {
        "open_shift_api_int_lb_addr": balancers["api_int"]["ip_address"],
        "open_shift_api_apps_lb_addr": balancers["api_apps"]["ip_address"],
        "oci_ccm_config": yaml.safe_dump(cloud_controller, sort_keys=False),
    }
