---
- name: Destroy what was built
  hosts: all
  gather_facts: false
  vars_files: [vars/lab.yml]
  vars:
    groundwork_confirm_destroy: "{{ ansible_play_hosts_all }}"
    # It outlives the cluster that made it.
    lab_shared_tag: [openshift-resource, openshift-tags]
  tasks:
    - name: Clean up, if there is a lab
      when: (scratch ~ '/lab/env.json') is file
      block:
        - name: Destroy the hosts' stacks
          ansible.builtin.import_role:
            name: groundwork.platform.groundwork
            tasks_from: destroy
          environment: "{{ lab_env }}"

        - name: Check that the lab is empty
          ansible.builtin.assert:
            that:
              - "'OCI_ENDPOINT_URL' not in lab_env or lab_holds.values() | flatten | map(attribute='name') | sort == lab_shared_tag"
              - "'AWS_ENDPOINT_URL' not in lab_env or lab_aws_holds | reject('match', 'snapshot ') == []"
              - "'LAB_KUBECONFIG' not in lab_env or lab_releases == []"
              - "'VAULT_ADDR' not in lab_env or (lab_vault_logins, lab_git_files, lab_applications) == (['token/'], ['README.md'], [])"
      always:
        - name: Stop the lab
          ansible.builtin.command:
            argv: ["{{ ansible_playbook_python }}", -m, lab, down, --dir, "{{ scratch }}/lab"]
            chdir: "{{ project }}"
          when: inventory_hostname == ansible_play_hosts_all | last
          changed_when: true

- name: Fail if a playbook of this scenario gave a warning, such as of a deprecation
  hosts: localhost
  gather_facts: false
  vars:
    log: "{{ lookup('ansible.builtin.config', 'DEFAULT_LOG_PATH') }}"
  tasks:
    - name: Read the log
      ansible.builtin.set_fact:
        logged: "{{ lookup('ansible.builtin.file', log) }}"

    - name: Remove it, so that the next run is judged alone
      ansible.builtin.file:
        path: "{{ log }}"
        state: absent

    - name: Check it
      ansible.builtin.assert:
        that:
          - "'PLAY [' in logged"
          - found == []
        fail_msg: "{{ found }}"
      vars:
        found: "{{ logged | regex_findall('\\[(?:DEPRECATION )?WARNING\\]: .*') | unique }}"
