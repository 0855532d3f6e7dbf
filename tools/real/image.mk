# The image of execution-environment.yml, and AWX's jobs in it: docs/development/real_parts.md#the-image.
IMAGE := .tools/real/image
IN_ENGINE := tools/real/image/engine.sh $(IMAGE)
IMAGE_SOURCES := meta playbooks plugins roles execution-environment.yml galaxy.yml requirements.txt bindep.txt \
	tools/bootstrap.txt tools/conda.txt tools/install_conda.py tools/collections.txt tools/real/image/build.sh

.PHONY: test-image image-engine

test-image:
	@if [ -n "$(NO_DEBIAN)" ]; then echo "test-image is skipped: $(NO_DEBIAN)."; else \
		$(MAKE) --no-print-directory $(IMAGE)/build.log && \
		$(IN_ENV) $(IN_ENGINE) offline pytest --quiet tests/real/image $(ARGS); fi

image-engine:
	@$(call apt_install,buildah podman runc iproute2)

# Like CentOS, it has an older python3 beside the Python 3.12, and neither git nor ssh.
$(IMAGE)/base.done: $(DEBIAN_BASE) $(addprefix tools/real/image/,Containerfile dnf python.txt) .tools/bootstrap/done | image-engine
	$(call debian_tree,$(IMAGE)/base/root,python3-minimal)
	.tools/bootstrap/bin/python tools/install_conda.py tools/real/image/python.txt $(IMAGE)/base/root/opt/python
	install -m 755 tools/real/image/dnf $(IMAGE)/base/root/usr/bin/
	ln -s /opt/python/bin/python3.12 $(IMAGE)/base/root/usr/bin/
	$(IN_ENGINE) online buildah build --quiet --file tools/real/image/Containerfile --tag localhost/base $(IMAGE)/base
	rm -rf --one-file-system $(IMAGE)/base
	@touch $@

# By their contents: a date changes with each checkout, and shows no removal.
$(IMAGE)/sources: image-engine
	@mkdir -p $(@D) && find $(IMAGE_SOURCES) -name __pycache__ -prune -o -type f -exec sha256sum {} + | sort >$@.new
	@if cmp --quiet $@.new $@; then rm $@.new; else mv $@.new $@; fi

$(IMAGE)/build.log: $(IMAGE)/base.done $(IMAGE)/sources | .tools/env
	@echo "Building the image. Its log is $@.part"
	$(IN_ENV) $(IN_ENGINE) online tools/real/image/build.sh $(IMAGE)/context >$@.part 2>&1 || { tail -40 $@.part; exit 1; }
	mv $@.part $@
