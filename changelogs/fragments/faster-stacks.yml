---
minor_changes:
  - A plan of several stacks reads ipa's AWS resources and builds Flux's folder while it waits for the earlier stacks.
  - A run with nothing to do sends no dry run for an object of Flux that is as it was applied.
  - An OCI build from an existing image makes the network while OCI learns of the cluster's tags, and tags it afterwards.
  - oci_network - add ``first_defined_tags``. With ``wait=false`` it now finishes all but the subnets.
  - Runs on AWS take less memory. Destroys, waits for FSx and renewals of the lock take fewer requests.
