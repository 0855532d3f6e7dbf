#!/bin/bash
# share.sh FOLDER ENTRY
# Mounts a share on FOLDER by its line of fstab(5), and prepares it if it is new.
set -euo pipefail
root=${GROUNDWORK_ROOT:-}
folder=$root$1

grep -qxF -- "$2" "$root/etc/fstab" || printf '\n%s\n' "$2" >>"$root/etc/fstab"
mkdir -p "$folder"
until mountpoint -q "$folder" || mount --target "$folder"; do
  echo "groundwork: waiting for the share"
  sleep 5
done

# pvs comes last, as it marks the work done. Nothing is recursive: volumes may be there already.
if [[ ! -d $folder/pvs ]]; then
  chown nobody:nogroup "$folder"
  chmod 0777 "$folder"
  mkdir -m 0777 "$folder/pvs"
  chown nobody:nogroup "$folder/pvs"
fi
