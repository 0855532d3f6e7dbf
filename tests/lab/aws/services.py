"""Importing this registers every handler."""

from . import (  # noqa: F401
    ec2_catalogue,
    ec2_compute,
    ec2_describe,
    ec2_endpoints,
    ec2_groups,
    ec2_network,
    ec2_templates,
    efs,
    eks_access,
    eks_addons,
    eks_clusters,
    eks_node_groups,
    fsx,
    identity,
    interfaces,
    load_balancers,
    rds,
    rds_groups,
    resource_groups,
    secrets_manager,
)
