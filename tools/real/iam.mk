.PHONY: test-iam

# The widest builds, changes, upgrades and destroys. `make test` and `make test-all` have the evaluator judge the others too.
IAM_TESTS := tests/iam tests/integration/ipa/test_on_aws.py $(addprefix tests/integration/aws/test_, \
	hardened.py many_changes.py variants.py day_two.py::test_an_upgrade_goes_in_order_and_resumes)

test-iam: setup
	$(IN_ENV) pytest --quiet --numprocesses $(WORKERS) --dist worksteal $(IAM_TESTS) $(ARGS)

setup: .tools/iam/done

.tools/iam/done: tools/node.txt tools/iam_npm.txt .tools/bootstrap/done
	.tools/bootstrap/bin/python tools/install_conda.py $< .tools/iam
	grep -v '^#' tools/iam_npm.txt | PATH="$(CURDIR)/.tools/iam/bin:$$PATH" xargs npm install --prefix .tools/iam/npm \
		--loglevel error --no-save --no-package-lock --ignore-scripts --no-audit --no-fund --no-update-notifier
	@touch $@
