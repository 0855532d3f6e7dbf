#!/bin/sh
# A node: containerd and a kubelet, in namespaces and a control group of their own. real_node.py writes their settings
# into the working directory. It all ends, and the group is removed, when standard input closes.
set -eu
name=$1 api_port=$2

hierarchies() {
    awk '$3 == "cgroup" || $3 == "cgroup2" { print $3, $2, $4 }' /proc/self/mounts
}

# In version 1 it lies below the caller's group, whose limits then hold. In version 2 a group with processes can't pass
# on its controllers.
make_groups() {
    while read -r type mount options; do
        own=$(awk -F: -v options=",$options," '$2 && index(options, "," $2 ",") { print $3 }' /proc/self/cgroup)
        [ -d "$mount$own" ] || own=
        group=$mount${own%/}/groundwork-lab-$$
        mkdir "$group"
        echo "$group" >> groups
        case $type,$options, in cgroup,*,cpuset,*)
            for file in cpuset.cpus cpuset.mems; do cat "$group/../$file" > "$group/$file"; done
        esac
    done < hierarchies
}

remove_groups() {
    while read -r group; do
        # The kernel lets go of a group a moment after its last process.
        for _ in $(seq 100); do
            find "$group" -depth -type d -delete && break
            sleep 0.2
        done
    done < groups
}

mount_own_groups() {
    umount --lazy /sys
    mount -t sysfs -o ro sysfs /sys
    grep -q ' /sys/fs/cgroup ' hierarchies || mount -t tmpfs tmpfs /sys/fs/cgroup
    while read -r type mount options; do
        mkdir -p "$mount"
        mount -t "$type" -o "$options" "$type" "$mount"
    done < hierarchies
    if [ -f /sys/fs/cgroup/cgroup.controllers ]; then
        mkdir /sys/fs/cgroup/node
        echo 0 > /sys/fs/cgroup/node/cgroup.procs
        for each in $(cat /sys/fs/cgroup/cgroup.controllers); do echo "+$each" > /sys/fs/cgroup/cgroup.subtree_control; done
    fi
}

# A kubelet wants these of the whole machine, and is shown files that have them.
pretend_settings() {
    for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
        kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
        file=$(mktemp -p /run)
        echo "${setting#*=}" > "$file"
        mount --bind "$file" "/proc/sys/${setting%=*}"
    done
}

if [ "${3-}" != inside ]; then
    hierarchies > hierarchies
    : > groups
    trap remove_groups EXIT
    trap exit HUP INT TERM
    make_groups
    (
        while read -r group; do echo 0 > "$group/cgroup.procs"; done < groups
        exec unshare --cgroup --ipc --mount --net --pid --uts --kill-child --mount-proc \
            sh "$0" "$name" "$api_port" inside 3< /proc/self/ns/net
    )
    exit
fi

for folder in /run /var/lib /var/log; do mount --no-mtab -t tmpfs tmpfs "$folder"; done
mount_own_groups
pretend_settings
busybox hostname "$name"
busybox ip link set lo up
busybox ip link add cni0 type bridge
busybox ip address add "$NODE_ADDRESS/24" dev cni0
busybox ip link set cni0 up
# The only way out of this network: one port, to the lab's API server.
busybox nc -ll -p "$api_port" -e "$(command -v nsenter)" --net=/proc/self/fd/3 busybox nc 127.0.0.1 "$api_port" &
exec 3<&-

containerd --config containerd.toml > containerd.log 2>&1 &
ctr --connect-timeout 120s --namespace k8s.io images import images.tar
kubelet --config kubelet.json --kubeconfig kubeconfig --node-ip "$NODE_ADDRESS" > kubelet.log 2>&1 &
cat
