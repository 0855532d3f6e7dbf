#!/bin/bash
# export.sh ENTRY...
# Serves these lines of exports(5).
set -euo pipefail
root=${GROUNDWORK_ROOT:-}

mkdir -p "$root/etc/exports.d"
printf '%s\n' "$@" >"$root/etc/exports.d/groundwork.exports"
# From now on, systemd starts the server only after the exported folder is mounted.
systemctl daemon-reload
systemctl enable nfs-server rpc-statd
systemctl start nfs-server rpc-statd
exportfs -ra
