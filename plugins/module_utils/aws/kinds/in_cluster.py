"""The base of all that EKS keeps under a cluster."""

from __future__ import annotations

from abc import ABC
from typing import ClassVar

from ...reconcile.model import Fields, Found
from ..eks import EksResource
from .cluster import Cluster


class InCluster(EksResource, ABC):
    parent = Cluster
    # False if it must be deleted before its cluster can be.
    goes_with_its_cluster: ClassVar[bool] = True

    def which(self, found: Found) -> Fields:
        """The arguments by which the calls name it."""
        assert found.parent
        return {"clusterName": found.parent.id, self.id_field: found.id}

    def delete(self, found: Found) -> None:
        assert found.parent and isinstance(found.parent.kind, Cluster)
        if not (self.goes_with_its_cluster and found.parent.id in found.parent.kind.going):
            super().delete(found)
