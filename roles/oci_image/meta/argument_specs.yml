---
# Written by `make generate`. Change the declaration, not this.
argument_specs:
  main:
    short_description: Image
    description:
      - One call of M(groundwork.platform.oci_image), with C(part=image). It registers C(oci_image_result).
      - Give the module's other options, such as C(owner), C(state) and the sign-in, in C(module_defaults).
      - With C(tasks_from=start), it only starts the import, and first uploads the C(file) of C(oci_image_wanted)
        through C(oracle.oci), signed in by its C(auth). The image then gets its C(first_defined_tags).
    version_added: 0.1.0
    author: The groundwork.platform maintainers
    options:
      oci_image_wanted:
        description: The module's options O(groundwork.platform.oci_image#module:name), O(groundwork.platform.oci_image#module:source_object),
          O(groundwork.platform.oci_image#module:image_id), O(groundwork.platform.oci_image#module:enabled),
          O(groundwork.platform.oci_image#module:second), O(groundwork.platform.oci_image#module:shapes).
        type: dict
      oci_image_source_uri:
        description: The module's option O(groundwork.platform.oci_image#module:source_uri).
        type: raw
      oci_image_second_source_uri:
        description: The module's option O(groundwork.platform.oci_image#module:second_source_uri).
        type: raw
    examples: |
      - name: Import an image
        module_defaults:
          groundwork.platform.oci_image:
            owner: shop
            compartment_id: "{{ compartment_id }}"
        ansible.builtin.import_role:
          name: groundwork.platform.oci_image
        vars:
          oci_image_wanted:
            name: shop
            shapes:
              - VM.Standard.E4.Flex
          oci_image_source_uri: "{{ image_uri }}"
