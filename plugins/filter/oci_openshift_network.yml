---
# Written by `make generate`. Change the declaration, not this.
DOCUMENTATION:
  name: oci_openshift_network
  short_description: The cluster's VCN and all that is in it
  version_added: 0.1.0
  author: The groundwork.platform maintainers
  description:
    - From the settings of the role C(oci_openshift), it works out the cluster's VCN and all that is in
      it. It calls no server.
  options:
    _input:
      description: The entry C(oci_openshift) in the C(settings) of M(groundwork.platform.read_inputs),
        unchanged and from this playbook. Those of a destroy only identify the stack, and give an empty
        mapping unless the return value says otherwise.
      type: dict
      required: true
EXAMPLES: |
  # For the host openshift of inventories/demo.
  # `inputs` is the result of read_inputs.
  - name: Look at the cluster's VCN and all that is in it
    vars:
      wanted: >-
        {{ inputs.settings.oci_openshift | groundwork.platform.oci_openshift_network }}
    ansible.builtin.debug:
      msg: "{{ wanted.vcn.cidr }}"
  # => "10.0.0.0/16"
RETURN:
  _value:
    description:
      - 'Options for M(groundwork.platform.oci_network): C(vcn), C(gateways), C(route_tables), C(security_lists),
        C(security_groups), C(subnets) and C(first_defined_tags). In a VCN of yours, C(existing) takes
        the place of C(vcn), and only the security groups are made.'
    type: dict
