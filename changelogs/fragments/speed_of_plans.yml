---
minor_changes:
  - aws_read_ahead - new module, which makes a plan's reads at once. The AWS modules and eks_secrets take its ``replies``.
  - stacks - new lookup, which names a host's stacks.
  - read_inputs returns ``options``, show_plan returns ``due``, and save_outputs takes ``publish`` and ``state``.
  - The modules that keep resources take ``wanted``, a mapping of their other options.
  - oci_openshift - a run passes over the parts that have nothing planned, as the other stacks do.
  - Part roles - ``PART_wanted`` takes any option of the role's module.
bugfixes:
  - Part roles - a misspelt key of ``PART_wanted`` is an error. It was ignored, and what it stood for could be pruned.
