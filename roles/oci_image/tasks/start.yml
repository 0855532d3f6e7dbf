---
- name: Start the import, or make the bucket for a file
  ansible.builtin.import_tasks: begin.yml

# Included, so that oracle.oci is needed only by those who upload.
- name: Upload the file and start its import
  when: oci_image_result.upload is defined
  ansible.builtin.include_tasks: upload.yml
