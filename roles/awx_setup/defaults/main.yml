---
# meta/argument_specs.yml describes these, and the inputs that have no default.
awx_setup_name: groundwork
awx_setup_organization: Default
awx_setup_project_branch: ""
awx_setup_inventory_file: inventory/hosts.yml
awx_setup_slices: 1
awx_setup_drift_rule: "DTSTART:20260101T030000Z RRULE:FREQ=DAILY;INTERVAL=1"
awx_setup_approval_timeout: 86400
