---
breaking_changes:
  - >-
    aws_eks - a plan refuses a larger ``nfs_raid_disk_size``. It used to enlarge the disks and not the share, so the space was billed and
    unused. Disks that were enlarged already stay as they are. "A larger share" in ``docs/stacks/eks_network_and_nfs.md`` has the steps
    that give the share that space and keep its data.
  - >-
    aws_eks, aws_instances - a VM restarts when its root disk is enlarged (``os_disk_size``), and the plan says so. It used to leave the
    space unused until its next boot. If you enlarged one earlier, restart it when that suits you.
minor_changes:
  - aws_instances - ``disks[].refuse_growth`` refuses a larger size for a disk whose VM would not use it.
