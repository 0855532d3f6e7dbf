---
minor_changes:
  - The playbook ``doctor`` checks each host's inputs, tools, credentials and reach, and changes nothing.
  - "``schemas/host_vars.json`` gives an editor completion and checks for a host's variables."
bugfixes:
  - A package that is missing stops a run before its first write, with its install command. A first build of EKS
    found that it lacked ``kubernetes``, ``bcrypt``, ``PySocks`` or ``ssh`` only once the cluster was there.
  - The oldest tested versions are now ansible-core 2.19.1, oci 2.168 and boto3 1.40.4. Older ones still run, with a warning.
    The plan refuses a new DNS zone, a new bucket or a cluster's deletion protection if the SDK lacks the call.
  - The AWS modules no longer abort a playbook that skips them where ``amazon.aws`` is missing.
  - A new host with the identifying inputs of one that is built is refused. It could come first in the run, or run under
    ``--limit``, and change the other's cluster.
