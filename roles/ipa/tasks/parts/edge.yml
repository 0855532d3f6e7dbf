---
- name: DNS records, the certificate and the web ACL
  module_defaults:
    groundwork.platform.aws_edge: >-
      {{ __ipa_in_aws | combine(__ipa_settings | groundwork.platform.ipa_edge(__ipa_known)) }}
  groundwork.platform.aws_edge:
    part: edge
    dns_sign_in: "{{ lookup('groundwork.platform.secret_input', 'ipa', 'dns_sign_in') or omit }}"
  register: __ipa_edge
