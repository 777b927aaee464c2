# The goals of the included compiler's backends. The Makefile includes this.

.PHONY: test-devices bench-faults

# These need another compiler or a driver, and take too long for `make test`.
DEVICE_TESTS := $(wildcard tests/devices/test_*.sh) $(filter $(BUILD)/tests/devices/%,$(TESTS))
OWN_TESTS := $(filter-out $(DEVICE_TESTS),$(OWN_TESTS))

test-devices:
	@$(PACKAGES) install build test lint python opencl
	@$(MAKE) -s $(JOBS) all $(DEVICE_TESTS)
	@NVRTC=$$(tests/devices/nvrtc-library.sh) && export NVRTC && \
	    EDGEWISE=$(BUILD)/edgewise TEST_TIMEOUT=900 scripts/run-tests $(DEVICE_TESTS)

bench-faults:
	@$(PACKAGES) install build test engines >&2
	@$(MAKE) -s $(JOBS) all engines >&2
	@scripts/bench-faults $(BUILD)/edgewise
	@scripts/bench-fault-pairs $(BUILD)/edgewise
