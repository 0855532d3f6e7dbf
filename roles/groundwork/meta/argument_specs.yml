---
# Written by `make generate`. Change the declaration, not this.
argument_specs:
  main:
    short_description: Plan, build and prune the stacks that a host's groups choose
    description:
      - Plan, build and prune the stacks that a host's groups choose.
    version_added: 0.1.0
    author: The groundwork.platform maintainers
    options:
      groundwork_adopt:
        description:
          - Take over, in place, resources that have our names and no owner.
          - Type C(bool), default C(false).
        type: raw
      groundwork_allow_delete:
        description:
          - Keys, as the plan shows them, of resources that may lose data or nodes in this run.
          - Type C(list), default C([]).
        type: raw
      groundwork_confirm_destroy:
        description:
          - The hosts that destroy.yml removes. It leaves all others alone.
          - Type C(list), default C([]).
        type: raw
      groundwork_artifacts_dir:
        description:
          - Where outputs are written, in a folder for each host.
          - Type C(str), default C("artifacts").
        type: raw
      groundwork_wait_timeout:
        description:
          - Seconds that each wait may take. Must be from 1 to 259200.
          - Type C(int), default C(3600).
        type: raw
