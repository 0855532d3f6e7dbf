# The NFS server's and the jump VM's user data, booted under QEMU.
VM := .tools/real/vm
# What Ubuntu's cloud image has, and what the user data installs: a guest reaches no registry.
VM_PACKAGES := systemd-sysv udev linux-image-cloud-amd64 cloud-init cloud-guest-utils fdisk iproute2 openssh-server sudo \
	mdadm nfs-kernel-server

.PHONY: test-vm boot-vms
test-vm: setup
	@why="$(NO_DEBIAN)"; if [ -n "$$why" ]; then echo "test-vm is skipped: $$why."; else $(MAKE) --no-print-directory boot-vms; fi

boot-vms: $(VM)/root.img
	@$(call apt_install,qemu-system-x86 e2fsprogs)
	$(IN_ENV) pytest --quiet tests/real/vm $(ARGS)

$(VM)/tree.done: tools/real/vm.mk $(DEBIAN_BASE)
	$(call debian_tree,$(VM)/tree,$(VM_PACKAGES))
	@touch $@

$(VM)/root.img: tools/real/vm_image.sh $(VM)/tree.done
	@$(call apt_install,e2fsprogs)
	$< $(VM)/tree $@
