#!/bin/bash
# vm_image.sh TREE IMAGE
# Makes a root disk for lab/qemu.py, with its kernel beside it.
set -euo pipefail
tree=$1
image=$2
units=$tree/etc/systemd/system

# With one source, cloud-init asks no metadata address.
cat >"$tree/etc/cloud/cloud.cfg.d/99-lab.cfg" <<'CONFIG'
datasource_list: [NoCloud]
network: {config: disabled}
locale: false
ssh_genkeytypes: [ed25519]
CONFIG
# Ubuntu has this group, and a login may have its name.
chroot "$tree" groupadd --force admin
mkdir -p "$tree/var/lib/cloud/seed/nocloud" "$tree/etc/systemd/system.conf.d"
rm -rf "$tree"/var/lib/apt/lists/*_*
: >"$tree/etc/apt/sources.list"
: >"$tree/etc/resolv.conf"
: >"$tree/etc/machine-id"
echo '127.0.0.1 localhost' >"$tree/etc/hosts"
echo '/dev/root / ext4 defaults 0 0' >"$tree/etc/fstab"

# On a busy machine, time-outs end cloud-init's generator and the wait for a disk.
ln -sf /lib/systemd/system/cloud-init.target "$units/multi-user.target.wants/"
printf '[Manager]\nDefaultTimeoutStartSec=20min\nDefaultDeviceTimeoutSec=20min\n' >"$tree/etc/systemd/system.conf.d/lab.conf"
for idle in getty.target serial-getty@.service timers.target e2scrub_reap.service; do
  ln -sf /dev/null "$units/$idle"
done

cat >"$units/lab-shell.service" <<'UNIT'
[Unit]
Description=A shell for the tests, on the second serial port
DefaultDependencies=no
[Service]
ExecStart=/bin/sh -c 'exec <>/dev/ttyS1 >&0; stty raw -echo; echo @@0; cat | sh'
UNIT
ln -sf ../lab-shell.service "$units/multi-user.target.wants/"

cp "$tree"/boot/vmlinuz-* "${image%/*}/vmlinuz"
truncate --size 1025M "$tree/disk"
printf 'label-id: 0x1ab00000\nstart=2048\n' | chroot "$tree" sfdisk --quiet /disk
mv "$tree/disk" "$image.part"
mkfs.ext4 -q -E offset=1048576 -d "$tree" "$image.part" 1024M
mv "$image.part" "$image"
