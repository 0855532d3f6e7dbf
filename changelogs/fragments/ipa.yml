---
major_changes:
  - The stack ipa installs the IPA application, with its storage, Vault login, Git files and Argo CD objects. The collection
    now depends on community.hashi_vault, which only this stack uses.
minor_changes:
  - aws_storage - FSx for Lustre, access points and keys for EFS, and file systems that you bring.
  - helm_releases - generated passwords and their htpasswd lines, and the options basic_token, wait_for_chart and replace_storage.
  - helm_releases, kube_objects - ready takes fields and workloads.
  - kube_objects - the options requires and shared_storage_class, and the result server.
  - groundwork_cluster_is_gone lets a destroy go on without a cluster that the collection did not build.
bugfixes:
  - helm_releases - a plan with no cluster yet no longer lists the namespaces that every cluster has.
  - helm_releases - a values file with a tag that does not fit its value gives a message, not a traceback.
  - kube_objects - an update whose content a plan could not know is no longer refused as unplanned.
