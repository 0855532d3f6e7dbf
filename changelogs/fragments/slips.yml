---
minor_changes:
  - >-
    A plan has two more headings under its totals. ``Taken out of service`` names the releases, add-ons, workloads, namespaces, VMs, addresses
    and rights that go. ``Less protected`` names further ranges that are let in, and protection, standby databases and logs that are switched off.
    In ``plan.json`` their impacts are ``outage`` and ``protection``.
bugfixes:
  - A variable with a typo in its stack's prefix is refused with the name that was meant. The run crashed, or ignored a short name such as ``fulx_patches``.
  - A plan for a host that was built is refused if ``groundwork_kubeconfig`` names no file. It was a plan to build everything anew.
  - helm_releases, kube_objects - an entry of ``ready`` whose value is empty is refused before the first write. It crashed the wait.
  - aws_eks - a misspelt key at any depth of a Karpenter pool or class is refused before the first write.
  - >-
    ipa, argocd_objects - pointing an application that prunes at another folder, chart or namespace needs its key in ``groundwork_allow_delete``.
    A mistyped ``ipa_argo_path`` had Argo CD delete the applications that you had added to the old folder.
