---
minor_changes:
  - Every role has a page in ``ansible-doc``, the filters' pages describe their arguments and results, and every example
    is run by a test.
  - The reference pages list each stack's outputs, and ``docs/everyday.md`` has recipes for everyday changes.
