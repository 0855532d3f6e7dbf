#!/bin/bash
# engine.sh FOLDER online|offline COMMAND...: run a command whose podman and buildah keep everything in FOLDER.
# What it mounts or starts ends with it, also when it is killed. Offline, it has a loopback of its own and no other network.
set -euo pipefail

if (($$ != 1)); then
  namespaces=(--mount --pid --mount-proc)
  [[ $2 == online ]] || namespaces+=(--net)
  export GROUNDWORK_CGROUP=/groundwork-image-$$
  # A signal reaches the command too. Only when that has ended can its containers' cgroups go.
  trap : INT TERM HUP
  trap 'find /sys/fs/cgroup -ignore_readdir_race -depth -type d -regex ".*$GROUNDWORK_CGROUP\(/.*\)?" -delete' EXIT
  mkdir -p "$1"
  exec 9<"$1" && flock 9
  unshare "${namespaces[@]}" --fork --kill-child "$0" "$@"
  exit
fi

export GROUNDWORK_ENGINE=$(realpath "$1")
export CONTAINERS_CONF=$GROUNDWORK_ENGINE/containers.conf CONTAINERS_STORAGE_CONF=$GROUNDWORK_ENGINE/storage.conf
export CONTAINERS_REGISTRIES_CONF=/dev/null BUILDAH_ISOLATION=chroot

cat >"$CONTAINERS_STORAGE_CONF" <<END
[storage]
driver = "overlay"
graphroot = "$GROUNDWORK_ENGINE/storage"
runroot = "/run/containers/storage"
END
cat >"$CONTAINERS_CONF" <<END
[containers]
netns = "host"
# The defaults are above some machines' own limits.
default_ulimits = ["nofile=$(ulimit -Hn):$(ulimit -Hn)", "nproc=4096:4096"]
[network]
network_config_dir = "/run/containers/networks"
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "none"
lock_type = "file"
pull_policy = "never"
END

# Both write here, whatever they are told. The resolver's file may be a link into /run.
resolver=$(realpath /etc/resolv.conf) servers=$(cat /etc/resolv.conf)
for folder in /run /var/lib/containers; do
  mount --mkdir -t tmpfs tmpfs $folder
done
[[ -e $resolver ]] || install -D -m 644 /dev/stdin "$resolver" <<<"$servers"
[[ $2 == online ]] || ip link set lo up

# The records of a run that was killed would hold their containers' names.
podman rm --all --force >/dev/null
buildah rm --all >/dev/null

# Not exec: process 1 must reap the orphans.
"${@:3}"
exit
