# The goals that need an outside compiler. The Makefile includes this.

.PHONY: torch-ready test-targets conformance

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

# The stored suite is replaced only once the new one is whole.
conformance: torch-ready
	@$(MAKE) -s $(JOBS) $(BUILD)/tests/tools/conformance_suite
	@rm -rf $(BUILD)/conformance && mkdir $(BUILD)/conformance
	@$(BUILD)/tests/tools/conformance_suite $(BUILD)/conformance
	@$(BUILD)/edgewise record $(BUILD)/conformance -b torch-eager >$(BUILD)/conformance.log || \
	    { cat $(BUILD)/conformance.log; exit 1; }
	@rm -rf corpus/conformance && mv $(BUILD)/conformance corpus/conformance
