"""Argo CD's names for things."""

API = "argoproj.io/v1alpha1"
APPLICATION = "Application"
KINDS = ((API, APPLICATION), (API, "AppProject"), ("v1", "Secret"))
SECRET_TYPE = "argocd.argoproj.io/secret-type"
# Asks Argo CD to look at Git now. It removes the annotation when it has.
REFRESH = "argocd.argoproj.io/refresh"
# Makes Argo CD delete what an application deployed, before the application itself goes.
CASCADE = "resources-finalizer.argocd.argoproj.io"
