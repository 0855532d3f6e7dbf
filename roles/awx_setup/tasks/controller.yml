---
- name: Make the credential types
  awx.awx.credential_type:
    name: "{{ item.name }}"
    description: "{{ item.description }}"
    kind: cloud
    inputs: "{{ item.inputs }}"
    injectors: "{{ item.injectors }}"
  loop: "{{ __awx_setup_credential_types }}"
  loop_control:
    label: "{{ item.name }}"

- name: Make the execution environment
  awx.awx.execution_environment:
    name: "{{ awx_setup_name }}"
    organization: "{{ awx_setup_organization }}"
    image: "{{ awx_setup_image }}"
    credential: "{{ awx_setup_image_credential | default(omit, true) }}"

- name: Make the project
  awx.awx.project:
    name: "{{ awx_setup_name }}"
    organization: "{{ awx_setup_organization }}"
    scm_type: git
    scm_url: "{{ awx_setup_project_url }}"
    scm_branch: "{{ awx_setup_project_branch }}"
    credential: "{{ awx_setup_project_credential | default(omit, true) }}"
    scm_update_on_launch: true
    default_environment: "{{ awx_setup_name }}"

- name: Make the inventory
  awx.awx.inventory:
    name: "{{ awx_setup_name }}"
    organization: "{{ awx_setup_organization }}"

- name: Fill it from the project before each job
  awx.awx.inventory_source:
    name: "{{ awx_setup_name }}"
    organization: "{{ awx_setup_organization }}"
    inventory: "{{ awx_setup_name }}"
    source: scm
    source_project: "{{ awx_setup_name }}"
    source_path: "{{ awx_setup_inventory_file }}"
    execution_environment: "{{ awx_setup_name }}"
    update_on_launch: true
    # Or a variable that leaves Git would stay in AWX.
    overwrite: true
    overwrite_vars: true

- name: Make the job templates
  awx.awx.job_template:
    name: "{{ awx_setup_name }} {{ item.name }}"
    description: "{{ item.description }}"
    organization: "{{ awx_setup_organization }}"
    project: "{{ awx_setup_name }}"
    inventory: "{{ awx_setup_name }}"
    execution_environment: "{{ awx_setup_name }}"
    credentials: "{{ awx_setup_credentials | default(omit) }}"
    playbook: "{{ item.playbook }}"
    job_type: "{{ item.job_type }}"
    diff_mode: "{{ item.job_type == 'check' }}"
    allow_simultaneous: "{{ item.name == 'plan' }}"
    extra_vars: "{{ __awx_setup_variables | combine(item.variables | default({})) }}"
    survey_enabled: "{{ item.survey is defined }}"
    survey_spec: "{{ __awx_setup_surveys[item.survey] if item.survey is defined else omit }}"
    job_slice_count: "{{ awx_setup_slices if item.is_sliced is defined else 1 }}"
    ask_job_slice_count_on_launch: "{{ item.is_sliced is defined }}"
    ask_job_type_on_launch: "{{ item.name == 'destroy' }}"
    # A workflow's limit and tags reach only the templates that ask for them.
    ask_limit_on_launch: true
    ask_tags_on_launch: true
    ask_variables_on_launch: false
    notification_templates_error: "{{ awx_setup_drift_notifications | default(omit) if item.name == 'drift' else omit }}"
  loop: "{{ __awx_setup_templates }}"
  loop_control:
    label: "{{ item.name }}"

- name: Check for drift every night
  awx.awx.schedule:
    name: "{{ awx_setup_name }} nightly"
    organization: "{{ awx_setup_organization }}"
    unified_job_template: "{{ awx_setup_name }} drift"
    rrule: "{{ awx_setup_drift_rule }}"

- name: Make the workflow
  awx.awx.workflow_job_template:
    name: "{{ awx_setup_name }} change"
    description: Plans, waits for approval, and applies that plan
    organization: "{{ awx_setup_organization }}"
    # A workflow's variables reach every job of it, and no artifact can override them.
    extra_vars: { groundwork_pass_plan: true }
    survey_enabled: true
    survey_spec: "{{ __awx_setup_surveys.change }}"
    ask_limit_on_launch: true
    ask_tags_on_launch: true
    ask_variables_on_launch: false
    # One that waits for approval must not hold up another cluster's. The apply jobs still take turns.
    allow_simultaneous: true

- name: Make its steps
  awx.awx.workflow_job_template_node:
    workflow_job_template: "{{ awx_setup_name }} change"
    organization: "{{ awx_setup_organization }}"
    lookup_organization: "{{ awx_setup_organization if item.template is defined else omit }}"
    identifier: "{{ item.identifier }}"
    unified_job_template: "{{ item.template | default(omit) }}"
    approval_node: "{{ item.approval | default(omit) }}"
    job_slice_count: "{{ item.slices | default(omit) }}"
    success_nodes: "{{ item.next }}"
  loop: "{{ __awx_setup_nodes }}"
  loop_control:
    label: "{{ item.identifier }}"
