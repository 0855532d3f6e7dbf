---
minor_changes:
  - playbooks/awx.yml sets an AWX controller up, and execution-environment.yml builds its image.
  - groundwork_pass_plan passes a plan to a workflow's next job, which is held to it.
  - A variable named survey_INPUT overrides that input unless it is blank.
  - A release with no login of its own takes that of GROUNDWORK_CHARTS_URL, if it comes from there.
