# The checks of what docs/clusters.md ships. The Makefile includes this.

.PHONY: test-slurm lint-workflows

test-slurm:
	@$(PACKAGES) install build test slurm
	@$(MAKE) -s $(JOBS) all
	@EDGEWISE=$(BUILD)/edgewise scripts/run-tests tests/clusters/test_slurm.sh

lint-workflows:
	@$(PACKAGES) install lint
	@scripts/lint-workflows docs/examples/github/*.yml
