.PHONY: test-iam

# Every test whose requests the evaluator judges. `make test` runs those that are not exhaustive.
IAM_TESTS := tests/iam tests/kinds tests/integration/aws tests/integration/ipa tests/migration/test_eks.py

test-iam: setup
	$(IN_ENV) pytest --quiet --numprocesses $(WORKERS) --dist worksteal $(IAM_TESTS) $(ARGS)

setup: .tools/iam/done

.tools/iam/done: tools/node.txt tools/iam_npm.txt .tools/bootstrap/done
	.tools/bootstrap/bin/python tools/install_conda.py $< .tools/iam
	grep -v '^#' tools/iam_npm.txt | PATH="$(CURDIR)/.tools/iam/bin:$$PATH" xargs npm install --prefix .tools/iam/npm \
		--loglevel error --no-save --no-package-lock --ignore-scripts --no-audit --no-fund --no-update-notifier
	@touch $@
