# The goals that need an outside compiler. The Makefile includes this.

.PHONY: torch-ready test-targets

$(BUILD)/backends/external/embedded.o: $(wildcard backends/external/workers/*.py \
                                                  backends/external/workers/*.txt)

TARGET_TESTS := $(wildcard tests/targets/test_*.sh) $(filter $(BUILD)/tests/targets/%,$(TESTS))

torch-ready:
	@$(PACKAGES) install build test python
	@$(MAKE) $(JOBS) all
	@$(BUILD)/edgewise setup torch-eager

test-targets: torch-ready
	@$(MAKE) -s $(JOBS) $(TARGET_TESTS)
	@EDGEWISE=$(BUILD)/edgewise scripts/run-tests $(TARGET_TESTS)
