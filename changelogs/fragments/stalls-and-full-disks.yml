---
bugfixes:
  - >-
    a run that stalls past its lease, as on a laptop that sleeps, no longer writes over the run that took over: not through a ``helm``
    that had started, not by repeating a throttled request to the cluster, and not in the artifacts.
  - a full disk stops a run with a message. It can no longer cut short what Helm renders, or leave a damaged file in the cache of compiled code.
  - eks_cluster - a lost reply while Karpenter's instance profile gets its role no longer fails the run.
  - oci_openshift - with ``image_file``, a run that imports another image is no longer refused for the defined tags of the bucket.
