.PHONY: test-galaxy
test-galaxy: setup .tools/real/galaxy/done
	$(IN_ENV) pytest --quiet tests/real/galaxy

.tools/real/galaxy/done: tools/real/galaxy.txt .tools/conda/done
	$(UV) venv --quiet --clear --python .tools/conda/bin/python $(@D)
	$(UV) pip install --quiet --compile-bytecode --python $(@D) --requirement $<
	@touch $@
