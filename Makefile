PYTHON ?= python3
UV := .tools/bootstrap/bin/uv
IN_ENV := . .tools/env &&
# One more than there are cores, since many tests wait for a time-out.
WORKERS ?= $(shell expr $$(getconf _NPROCESSORS_ONLN) + 1)
MARKS ?= not exhaustive
# Of each sweep in `make soak`.
POINTS ?= all
SHARD ?= 1/1
LEDGER ?= .soak
# Scenarios that repeat `default` and the integration tests, which `make test` leaves to `make test-all`.
REPEATS ?= app_platform aws_eks flux helm_releases ipa oci_openshift

.PHONY: setup demo test test-all test-real soak soak-table lint molecule pytest lab-up lab-down generate bench

setup: .tools/env

demo: lab-up
	@$(IN_ENV) . .lab/env && python -m lab.demo

# Lint and then Molecule run beside pytest.
test: setup .tools/oldest/done .tools/helm3/done
	@$(MAKE) --no-print-directory --jobs=2 --keep-going --output-sync=target pytest lint molecule EXCLUDE="$(REPEATS)"

test-all:
	@GROUNDWORK_START=cold $(MAKE) --no-print-directory test MARKS= REPEATS=

# Each of these installs what it needs, or says why it skips.
REAL := $(basename $(notdir $(wildcard tools/real/*.mk)))
test-real:
	@$(MAKE) --no-print-directory --keep-going setup $(addprefix test-,$(REAL))

# Each worker runs each test, and takes the points that the ledger shows to be free.
soak: setup
	$(IN_ENV) GROUNDWORK_SWEEP=$(POINTS) GROUNDWORK_SHARD=$(SHARD) GROUNDWORK_LEDGER=$(LEDGER) \
		pytest --quiet --numprocesses $(WORKERS) --dist each tests/soak $(ARGS)

soak-table: setup
	@$(IN_ENV) python -m tests.soak.ledger $(LEDGER)

pytest: setup .tools/oldest/done .tools/helm3/done
	$(IN_ENV) pytest --quiet --numprocesses $(WORKERS) --dist worksteal --ignore tests/real -m "$(MARKS)"

lint: setup
	$(IN_ENV) ruff check && ruff format --check && mypy && lint-imports --no-cache --no-logo
	$(IN_ENV) ansible-lint
	$(IN_ENV) antsibull-docs lint-collection-docs --plugin-docs --skip-rstcheck --no-check-extra-docs-refs collections/ansible_collections/groundwork/platform

molecule: setup
	$(IN_ENV) GOGC=400 GOMAXPROCS=1 molecule test --all $(addprefix --exclude ,$(EXCLUDE))

# The lab needs less than the tests do.
lab-up: .tools/env
	@$(IN_ENV) python -m lab up

lab-down: .tools/env
	@$(IN_ENV) python -m lab down

generate: setup
	$(IN_ENV) PYTHONPATH=collections:.tools/collections python -m tools.generate

bench: setup
	$(IN_ENV) python -m tests.bench $(ARGS)

.tools/bootstrap/done: tools/bootstrap.txt
	$(PYTHON) -m venv .tools/bootstrap
	.tools/bootstrap/bin/pip install --quiet --requirement $<
	@touch $@

.tools/conda/done: tools/conda.txt .tools/bootstrap/done
	.tools/bootstrap/bin/python tools/install_conda.py $< .tools/conda
	.tools/conda/bin/python -m compileall -qq -j0 -x "/test/|site-packages" .tools/conda/lib/python3.13
	@touch $@

.tools/helm3/done: tools/helm3.txt .tools/bootstrap/done
	.tools/bootstrap/bin/python tools/install_conda.py $< .tools/helm3
	@touch $@

.tools/venv/done: tools/requirements.txt tools/runtime.txt .tools/conda/done
	$(UV) venv --quiet --clear --python .tools/conda/bin/python .tools/venv
	$(UV) pip install --quiet --compile-bytecode --python .tools/venv --requirement $<
	@touch $@

.tools/oldest/done: tools/oldest.txt tools/runtime.txt .tools/bootstrap/done
	$(UV) venv --quiet --clear --python .tools/bootstrap/bin/python .tools/oldest
	$(UV) pip install --quiet --compile-bytecode --python .tools/oldest --requirement $<
	@touch $@

# cloud-init's schema, from the system's own package. It needs no root. Without apt, the test that reads it skips.
APT := apt-get -qq -o Dir::State::Lists=$(CURDIR)/.tools/cloud-init/apt -o Dir::Cache=$(CURDIR)/.tools/cloud-init/apt
test: $(if $(shell command -v apt-get),.tools/cloud-init/schema.json)
.tools/cloud-init/schema.json:
	rm -rf $(@D) && mkdir -p $(@D)/apt/partial
	-$(APT) update
	cd $(@D)/apt && { $(APT) download cloud-init-base 2>/dev/null || $(APT) download cloud-init; } && dpkg-deb --extract *.deb files
	mv $(@D)/apt/files/usr/lib/python3/dist-packages/cloudinit/config/schemas/schema-cloud-config-v1.json $@
	rm -rf $(@D)/apt

# Only these are kept: each collection on the path slows Ansible's tools down.
.tools/collections/done: tools/collections.txt tools/awx.txt .tools/venv/done
	rm -rf .tools/collections && mkdir -p .tools/collections/ansible_collections/community
	$(UV) pip install --quiet --no-deps --target .tools/collections/all --python .tools/venv --requirement $<
	cd .tools/collections && mv all/ansible_collections/amazon all/ansible_collections/kubernetes ansible_collections
	cd .tools/collections && mv all/ansible_collections/community/hashi_vault ansible_collections/community && rm -rf all
	$(UV) pip install --quiet --no-deps --target .tools/collections/all --python .tools/venv --requirement tools/awx.txt
	cd .tools/collections && mv all/ansible_collections/awx ansible_collections && rm -rf all
	.tools/venv/bin/python -m compileall -qq .tools/collections/ansible_collections/amazon/aws/plugins/module_utils
	@touch $@

.tools/env: tools/env.in .tools/venv/done .tools/collections/done
	@sed 's|@ROOT@|$(CURDIR)|g' $< > $@

include tools/real/debian.make $(wildcard tools/real/*.mk)
