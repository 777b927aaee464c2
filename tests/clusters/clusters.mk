# The checks of what docs/clusters.md ships. The Makefile includes this.

.PHONY: test-slurm test-workflows lint-workflows

test-slurm:
	@$(PACKAGES) install build test slurm
	@$(MAKE) -s $(JOBS) all
	@EDGEWISE=$(BUILD)/edgewise scripts/run-tests tests/clusters/test_slurm.sh

test-workflows:
	@$(PACKAGES) install build test python targets
	@$(MAKE) -s $(JOBS) all manuals
	@EDGEWISE=$(BUILD)/edgewise scripts/run-tests tests/clusters/test_workflows.sh

lint-workflows:
	@$(PACKAGES) install lint
	@scripts/lint-workflows docs/examples/github/*.yml
