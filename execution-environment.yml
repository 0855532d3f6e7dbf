---
# The image for AWX: ansible-builder build --tag REGISTRY/groundwork:VERSION
version: 3

images:
  base_image:
    name: quay.io/centos/centos:stream9

dependencies:
  python_interpreter:
    package_system: python3.12
    python_path: /usr/bin/python3.12
  ansible_core:
    package_pip: ansible-core==2.19.15
  ansible_runner:
    package_pip: ansible-runner==2.4.3
  # This checkout. It brings the collections that it needs, and meta/execution-environment.yml brings Python packages,
  # git and ssh. Add oracle.oci for the inventory of nodes.
  galaxy:
    collections:
      - name: ./collection
        type: dir
  # amazon.aws asks for this only for its event sources. It pins an older botocore, so pip would try dozens of versions.
  exclude:
    python:
      - aiobotocore

additional_build_files:
  - { src: galaxy.yml, dest: collection }
  - { src: README.md, dest: collection }
  - { src: LICENSE, dest: collection }
  - { src: requirements.txt, dest: collection }
  - { src: bindep.txt, dest: collection }
  - { src: meta, dest: collection/meta }
  - { src: playbooks, dest: collection/playbooks }
  - { src: plugins, dest: collection/plugins }
  - { src: roles, dest: collection/roles }
  - { src: tools/bootstrap.txt, dest: tools }
  - { src: tools/conda.txt, dest: tools }
  - { src: tools/install_conda.py, dest: tools }

# helm and flux are the static builds from conda-forge that the tests run with.
additional_build_steps:
  append_builder:
    - COPY _build/tools /tools
    - WORKDIR /tools
    - RUN $PYCMD -m pip install --target lib --requirement bootstrap.txt
    - RUN grep -E '^(kubernetes-helm|flux) ' conda.txt > wanted.txt
    - RUN PYTHONPATH=lib $PYCMD install_conda.py wanted.txt conda
  append_final:
    - COPY --from=builder /tools/conda/bin/helm /tools/conda/bin/flux /usr/local/bin/
    - RUN helm version && flux version --client && git --version && ssh -V
