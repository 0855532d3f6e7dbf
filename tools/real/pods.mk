PODS := .tools/real/pods
PODS_APT := apt-get -qq -o Dir::State::Lists=$(CURDIR)/$(PODS)/apt -o Dir::Cache=$(CURDIR)/$(PODS)/apt -o APT::Sandbox::User=root
PODS_FILES := containerd containerd-shim-runc-v2 ctr runc busybox bridge host-local loopback

define NO_PODS_SCRIPT
if [ "$$(uname -sm)" != "Linux x86_64" ]; then echo "it needs Linux on x86-64";
elif [ "$$(id -u)" != 0 ]; then echo "a kubelet needs root";
elif ! command -v apt-get >/dev/null; then echo "it takes containerd from apt";
elif ! unshare --cgroup --mount --net --pid --fork --mount-proc true 2>/dev/null; then echo "it needs the right to make namespaces";
elif ! [ -w /sys/fs/cgroup ]; then echo "/sys/fs/cgroup is read-only"; fi
endef
# Why no kubelet can run here, or nothing.
NO_PODS := $(if $(filter test-pods,$(MAKECMDGOALS)),$(shell $(strip $(NO_PODS_SCRIPT))))

.PHONY: test-pods
ifeq ($(NO_PODS),)
test-pods: setup .tools/helm3/done $(PODS)/done
	$(IN_ENV) pytest --quiet tests/real/pods $(ARGS)
else
test-pods:
	@echo "Skipped test-pods: $(NO_PODS). 'make test' runs its tests of workloads on the stand-in kubelet."
endif

# Unpacked, since installing containerd would start a service.
$(PODS)/done: tools/real/pods.mk
	rm -rf $(PODS) && mkdir -p $(PODS)/apt/partial $(PODS)/bin
	-$(PODS_APT) update
	cd $(PODS)/apt && $(PODS_APT) download containerd runc containernetworking-plugins busybox-static
	cd $(PODS)/apt && for package in *.deb; do dpkg-deb --extract "$$package" files || exit; done
	for name in $(PODS_FILES); do mv "$$(find $(PODS)/apt/files -type f -executable -name $$name)" $(PODS)/bin || exit; done
	rm -rf $(PODS)/apt
	@touch $@
