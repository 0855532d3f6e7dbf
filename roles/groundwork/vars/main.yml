---
__groundwork_state: "{{ 'absent' if __groundwork_destroy | default(false) else 'present' }}"
