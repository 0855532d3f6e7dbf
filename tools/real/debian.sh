#!/bin/bash
# The commands of debian.make.
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive LC_ALL=C
suite=bookworm

mirror() {
  apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p
}

# What the command mounts or starts ends with it, also when it is killed.
apart() {
  unshare --mount --pid --fork --kill-child "$@"
}

case $1 in
why-not)
  if ! command -v apt-get >/dev/null || ! grep -qx ID=debian /etc/os-release; then
    echo "it takes its packages from apt, on Debian"
  elif [[ $(uname -m) != x86_64 ]]; then
    echo "it needs an x86-64 machine"
  elif ((EUID)); then
    echo "it needs root"
  elif ! apart true 2>/dev/null; then
    echo "it needs the right to make namespaces"
  fi
  ;;
install)
  missing=()
  for package in "${@:2}"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  if ((${#missing[@]})); then
    apt-get -qq update
    apt-get -qq -o DPkg::Lock::Timeout=600 install --no-install-recommends "${missing[@]}"
  fi
  ;;
base)
  tree=$2.tree
  [[ $(mirror) ]] || apt-get -qq update
  rm -rf --one-file-system "$tree" && mkdir -p "$tree"
  apart debootstrap --variant=minbase $suite "$tree" "$(mirror)" >"$2.log" || { tail "$2.log" && exit 1; }
  rm -f "$tree"/var/cache/apt/archives/*.deb
  tar --create --numeric-owner --file "$2.part" --directory "$tree" .
  mv "$2.part" "$2"
  rm -rf --one-file-system "$tree"
  ;;
tree)
  tree=$3
  rm -rf --one-file-system "$tree" && mkdir -p "$tree"
  tar --extract --numeric-owner --file "$2" --directory "$tree"
  cp --dereference /etc/resolv.conf "$tree/etc/"
  # No package may start its service here.
  printf '#!/bin/sh\nexit 101\n' | install -m 755 /dev/stdin "$tree/usr/sbin/policy-rc.d"
  eval "$(apt-config shell proxy Acquire::http::Proxy)"
  http_proxy=${proxy:-${http_proxy:-}} apart chroot "$tree" sh -ec '
    mount -t proc proc /proc
    apt-get -qq update
    apt-get -qq -o Dpkg::Options::=--force-unsafe-io install --no-install-recommends "$@"
    apt-get clean' sh "${@:4}" >"$tree.log" 2>&1 || { tail -30 "$tree.log" && exit 1; }
  rm "$tree/usr/sbin/policy-rc.d"
  ;;
esac
