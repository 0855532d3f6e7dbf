#!/bin/bash
# raid.sh FOLDER VOLUME_ID...
# Mounts the volumes on FOLDER, as ext4 on RAID 0. Only what is proven blank is ever created or formatted.
set -euo pipefail
shopt -s nullglob
root=${GROUNDWORK_ROOT:-}
folder=$1
shift

stop() {
  echo "groundwork: $folder is not mounted: $1. Nothing was erased." >&2
  exit 1
}

# Sets $found to blkid's report, which is empty for a blank device.
probe() {
  local status=0
  # blkid gives the same status for a blank device and for one that it can't read.
  dd if="$1" of=/dev/null bs=1M count=8 status=none || stop "$1 can't be read"
  found=$(blkid --probe --output export "$1" 2>&1) || status=$?
  [[ ($status == 0 && $found) || ($status == 2 && ! $found) ]] || stop "the probe of $1 failed ($status): $found"
}

field() {
  sed -n "s/^$1=//p" <<<"$found"
}

# NVMe names follow no order, so the serial tells. Xen has no serials, but keeps the letter of the attachment.
disks=()
letters=defghijklmnop
for volume in "$@"; do
  until disk=$(lsblk --nodeps --noheadings --paths --output NAME,SERIAL |
    awk -v serial="${volume/-/}" -v xen="$root/dev/xvd${letters:0:1}" '$2 == serial || $1 == xen {print $1}') &&
    [[ $disk ]]; do
    echo "groundwork: waiting for $volume to be attached"
    sleep 5
  done
  disks+=("$disk")
  letters=${letters:1}
done
udevadm settle || true

blank=0
uuid=
for disk in "${disks[@]}"; do
  probe "$disk"
  if [[ ! $found ]]; then
    blank=$((blank + 1))
  elif [[ $(field TYPE) != linux_raid_member ]]; then
    stop "$disk holds other data ($(field TYPE)$(field PTTYPE))"
  elif [[ $(field UUID) != "${uuid:=$(field UUID)}" ]]; then
    stop "the disks belong to different arrays"
  fi
done

array=$root/dev/md/nfs-raid
if ((blank == $#)); then
  mdadm --create "$array" --level=0 --metadata=1.2 --raid-devices=$# "${disks[@]}" </dev/null
elif ((blank)); then
  stop "$blank of the $# disks are blank, and the others belong to an array"
else
  # udev assembles as the disks arrive, under a name of its own, and may have got only part of the way.
  running=
  for disk in "${disks[@]}"; do
    for holder in "$root/sys/block/${disk##*/}"/holders/md*; do
      if [[ $(<"$holder/md/array_state") == inactive ]]; then
        mdadm --stop "$root/dev/${holder##*/}"
      else
        running=$root/dev/${holder##*/}
      fi
    done
  done
  [[ $running ]] || mdadm --assemble "$array" "${disks[@]}" || stop "the array can't be assembled"
  array=${running:-$array}
fi
udevadm settle || true

probe "$array"
if [[ ! $found ]]; then
  # A file system that lost its first superblock looks blank too.
  if dumpe2fs -h -o superblock=32768 -o blocksize=4096 "$array" &>/dev/null; then
    stop "$array holds a damaged file system, which e2fsck may repair"
  fi
  mkfs -t ext4 "$array" </dev/null
  probe "$array"
fi
[[ $(field TYPE) == ext4 ]] || stop "$array holds other data ($(field TYPE)$(field PTTYPE))"

entry="UUID=$(field UUID) $folder ext4 defaults,acl,nofail 0 2"
grep -q "^UUID=$(field UUID)[[:space:]]" "$root/etc/fstab" || printf '\n%s\n' "$entry" >>"$root/etc/fstab"
mkdir -p "$root$folder"
mountpoint -q "$root$folder" || mount "$array" "$root$folder" -o acl

# A share in use keeps the owner and mode that its users gave it.
if [[ ! $(find "$root$folder" -mindepth 1 -maxdepth 1 ! -name lost+found -print -quit) ]]; then
  chown nobody:nogroup "$root$folder"
  chmod 0777 "$root$folder"
fi
