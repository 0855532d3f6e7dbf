# What the targets in this folder share: packages from apt, and a minimal Debian to build images on.
DEBIAN_BASE := .tools/real/debian/base.tar

# Why no image can be built here, or nothing. A target prints it, and skips.
NO_DEBIAN = $(shell tools/real/debian.sh why-not)

# $(call apt_install,PACKAGES) installs on this machine those that it lacks.
apt_install = tools/real/debian.sh install $(1)

# $(call debian_tree,FOLDER,PACKAGES) makes FOLDER anew, as DEBIAN_BASE with these packages. Its rule depends on DEBIAN_BASE.
debian_tree = tools/real/debian.sh tree $(DEBIAN_BASE) $(1) $(2)

$(DEBIAN_BASE): tools/real/debian.sh
	$(call apt_install,debootstrap)
	tools/real/debian.sh base $@
