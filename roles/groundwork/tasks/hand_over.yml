---
- name: Set the fact STACK_outputs
  ansible.builtin.set_fact:
    "{{ __groundwork_stack }}_outputs": "{{ __groundwork_outputs }}" # noqa: var-naming[no-jinja]

- name: Pass the outputs to AWX
  ansible.builtin.set_stats:
    data: "{{ {__groundwork_stack ~ '_outputs': {inventory_hostname: __groundwork_outputs} } }}"

- name: Save the outputs
  groundwork.platform.save_outputs:
    directory: "{{ __groundwork_inputs.run.artifacts_dir }}"
    stack: "{{ __groundwork_stack }}"
    owner: "{{ __groundwork_inputs.settings[__groundwork_stack].owner }}"
    outputs: "{{ __groundwork_outputs if __groundwork_state == 'present' else {} }}"
    secrets: "{{ __groundwork_secret_outputs | default(omit) }}"
    handed_over: "{{ __groundwork_handed_over | default(omit) }}"
