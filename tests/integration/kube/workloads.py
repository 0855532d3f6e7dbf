"""Workloads of the images in lab/kube/images.py."""

import json

from lab.kube.api import holds
from lab.kube.images import PORT, image
from tests.integration.kube.holdings import path

PROBE = {"httpGet": {"port": PORT}, "periodSeconds": 1, "timeoutSeconds": 10}
MOUNT = {"volumeMounts": [{"name": "data", "mountPath": "/data"}]}
CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}


def container(name, program, **more):
    return {"name": name, "image": image(program)} | more


def server(name, program, **more):
    """Without a probe, one that dies would be ready for a moment."""
    return container(name, program, readinessProbe=PROBE, **more)


def deployment(name, *containers, replicas=1, **pod):
    template = {"metadata": {"labels": {"app": name}}, "spec": {"containers": list(containers), **pod}}
    spec = {"replicas": replicas, "selector": {"matchLabels": {"app": name}}, "template": template}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": spec}


def database(program, first):
    """`first` runs before it, on its volume."""
    one = deployment("db", server("db", program), initContainers=[container("first", first, **MOUNT)])
    claims = {"volumeClaimTemplates": [{"metadata": {"name": "data"}, "spec": CLAIM}]}
    return one | {"kind": "StatefulSet", "spec": one["spec"] | claims}


def one_off(program):
    """The spec of a pod that runs once, on the claim `shared`."""
    volumes = [{"name": "data", "persistentVolumeClaim": {"claimName": "shared"}}]
    return {"restartPolicy": "Never", "containers": [container("main", program, **MOUNT)], "volumes": volumes}


def hook(name, event, program):
    metadata = {"name": name, "annotations": {"helm.sh/hook": event}}
    spec = {"backoffLimit": 0, "template": {"spec": one_off(program)}}
    return {"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": spec}


def listed(project, *objects, name="db", **options):
    """A release of just these objects."""
    project.write(f"{name}/Chart.yaml", "{apiVersion: v2, name: own, version: 0.1.0}")
    project.write(f"{name}/templates/all.yaml", "\n---\n".join(map(json.dumps, objects)))
    return {"name": name, "namespace": "apps", "chart": str(project.directory / name), "timeout": 120} | options


def pods(cluster, app):
    return cluster.get(f"{path('pods')}?labelSelector=app={app}")["items"]


def serving(cluster, app):
    """The node and the program of each pod that is ready, and is to stay."""
    ready = [pod for pod in pods(cluster, app) if holds(pod, "Ready") and "deletionTimestamp" not in pod["metadata"]]
    return sorted((pod["spec"]["nodeName"], pod["spec"]["containers"][0]["image"].split("/")[1][:-2]) for pod in ready)


def programs(cluster, app):
    return [program for _, program in serving(cluster, app)]
