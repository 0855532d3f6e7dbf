---
# Written by `make generate`. Change the declaration, not this.
argument_specs:
  main:
    short_description: VCN, gateways, routes, rules and subnets
    description:
      - One call of M(groundwork.platform.oci_network). It registers C(oci_network_result).
      - C(oci_network_wanted) is all that this owner and part are to have, and whatever it leaves out
        is deleted. The part is C(network). To use the role twice, as in a loop, give each call its own
        with C(oci_network_wanted.part).
      - Give the module's other options, such as C(owner), C(state) and the sign-in, in C(module_defaults).
      - To remove the part, give C(state=absent) there, and leave C(oci_network_wanted) out but for its
        C(part). Remove parts in the reverse order of their making, since one may stand on another.
    version_added: 0.1.0
    author: The groundwork.platform maintainers
    options:
      oci_network_wanted:
        description: 'These options of M(groundwork.platform.oci_network): C(part), C(first_defined_tags),
          C(vcn), C(existing), C(gateways), C(route_tables), C(security_lists), C(security_groups), C(subnets).'
        type: dict
    examples: |
      - name: Make a VCN with one private subnet
        module_defaults:
          groundwork.platform.oci_network:
            owner: shop
            compartment_id: "{{ compartment_id }}"
        ansible.builtin.import_role:
          name: groundwork.platform.oci_network
        vars:
          oci_network_wanted:
            vcn:
              name: shop
              cidr: 10.8.0.0/16
              dns_label: shop
            gateways:
              - type: nat
                name: way-out
            route_tables:
              - name: private
                routes:
                  - destination: 0.0.0.0/0
                    gateway: nat
            security_lists:
              - name: private
                rules:
                  - protocol: tcp
                    port: 8080
                    cidr: 10.8.0.0/16
                  - direction: egress
                    cidr: 0.0.0.0/0
            security_groups: []
            subnets:
              - name: web
                cidr: 10.8.1.0/24
                dns_label: web
                route_table: private
                security_lists:
                  - private
