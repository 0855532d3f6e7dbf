PYTHON ?= python3
UV := .tools/bootstrap/bin/uv
IN_ENV := . .tools/env &&

.PHONY: setup
setup: .tools/env

.tools/bootstrap/done: tools/bootstrap.txt
	$(PYTHON) -m venv .tools/bootstrap
	.tools/bootstrap/bin/pip install --quiet --requirement $<
	@touch $@

.tools/conda/done: tools/conda.txt .tools/bootstrap/done
	.tools/bootstrap/bin/python tools/install_conda.py $< .tools/conda
	.tools/conda/bin/python -m compileall -qq -j0 -x "/test/|site-packages" .tools/conda/lib/python3.13
	@touch $@

.tools/venv/done: tools/requirements.txt tools/runtime.txt .tools/conda/done
	$(UV) venv --quiet --clear --python .tools/conda/bin/python .tools/venv
	$(UV) pip install --quiet --compile-bytecode --python .tools/venv --requirement $<
	@touch $@

.tools/oldest/done: tools/oldest.txt tools/runtime.txt .tools/bootstrap/done
	$(UV) venv --quiet --clear --python .tools/bootstrap/bin/python .tools/oldest
	$(UV) pip install --quiet --compile-bytecode --python .tools/oldest --requirement $<
	@touch $@

.tools/env: tools/env.in .tools/venv/done
	@sed 's|@ROOT@|$(CURDIR)|g' $< > $@
