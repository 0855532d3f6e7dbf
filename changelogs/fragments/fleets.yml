---
minor_changes:
  - site, destroy - hosts no longer wait for each other, ``--tags`` and ``--skip-tags`` choose stacks, and ``groundwork_serial`` runs hosts in batches.
