---
- name: DNS records, the certificate and the web ACL
  module_defaults:
    groundwork.platform.aws_edge: "{{ __ipa_shared | combine(__ipa_aws, __ipa_aws_sign_in) }}"
  vars:
    __ipa_wanted: "{{ __ipa_settings | groundwork.platform.ipa_edge(__ipa_known) }}"
  groundwork.platform.aws_edge:
    zone_names: "{{ __ipa_wanted.zone_names | default(omit) }}"
    zone_required: "{{ __ipa_wanted.zone_required | default(omit) }}"
    dns_sign_in: "{{ lookup('groundwork.platform.secret_input', 'ipa', 'dns_sign_in') or omit }}"
    caa: "{{ __ipa_wanted.caa | default(omit) }}"
    certificate: "{{ __ipa_wanted.certificate | default(omit) }}"
    web_acl: "{{ __ipa_wanted.web_acl | default(omit) }}"
  register: __ipa_edge
