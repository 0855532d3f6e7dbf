#!/bin/bash
# packages.sh PACKAGE...
# cloud-init tries its packages only once, and the VM may have had no way out then, or been stopped.
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive

for package in "$@"; do
  until [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package") == installed ]]; do
    { dpkg --configure --pending && apt-get update && apt-get install --yes "$package"; } || sleep 30
  done
done
