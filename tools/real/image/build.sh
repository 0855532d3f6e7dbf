#!/bin/bash
# build.sh CONTEXT: build execution-environment.yml as localhost/groundwork, from the Containerfile as ansible-builder writes it.
set -euo pipefail
context=$(realpath "$1")

rm -rf "$context"
ansible-builder create --context "$context" --output-filename Containerfile

# The collections that Galaxy would give are those that the tests run with.
for name in $(python -c 'import yaml; print(*yaml.safe_load(open("galaxy.yml"))["dependencies"])'); do
  cp --recursive ".tools/collections/ansible_collections/${name/.//}" "$context/_build/$name"
  printf -- '- {name: ./%s, type: dir}\n' "$name" >>"$context/_build/requirements.yml"
done

# The build reaches the package registries as this machine does. The image keeps none of these settings.
cat >"$context/pip.conf" <<END
[global]
cert = /etc/ssl/certs/ca-certificates.crt
index-url = ${PIP_INDEX_URL:-$(.tools/bootstrap/bin/pip config get global.index-url 2>/dev/null || echo https://pypi.org/simple)}
END
apt-config dump Acquire::http::Proxy >"$context/apt.conf"

# With no cached layers, so that the log has all that pip did.
buildah build --pull-never --layers=false --network host --tag localhost/groundwork \
  --build-arg EE_BASE_IMAGE=localhost/base --build-arg ANSIBLE_GALAXY_CLI_COLLECTION_OPTS=--offline \
  --volume "$context/pip.conf:/etc/pip.conf:ro" --volume "$context/apt.conf:/etc/apt/apt.conf:ro" \
  --volume /etc/ssl/certs/ca-certificates.crt:/etc/ssl/certs/ca-certificates.crt:ro "$context"

buildah rmi --prune
rm -rf "$context"
