# The goals that need an outside compiler. The Makefile includes this.

.PHONY: targets-ready tested-compilers test-targets test-targets-all bench hindsight conformance \
        opinfo findings

WORKERS := backends/external/workers
WORKER_FILES := $(sort $(shell find $(WORKERS) -name '*.py' -o -name '*.txt'))
EMBEDDED := $(foreach name,$(WORKER_FILES:$(WORKERS)/%=%), \
                X($(subst /,_,$(subst -,_,$(subst .,_,$(name)))), "$(name)"))

$(addprefix $(BUILD)/backends/external/embedded,.o .tidy): \
    private PROJECT_CFLAGS += -D'EACH_FILE(X)=$(EMBEDDED)'
# A folder's time changes when a file in it is removed or renamed.
$(BUILD)/backends/external/embedded.o: $(WORKER_FILES) $(sort $(dir $(WORKER_FILES)))

OUTSIDE_BACKENDS = $(shell grep '^OUTSIDE' backends/external/outside.def | cut -d'"' -f2)
# The longest start first, so that no core is idle at the end.
LONG_TESTS := $(addprefix tests/targets/test_,torch_compilers.sh onnxruntime.sh excuses.sh fallbacks.sh)
TARGET_TESTS := $(LONG_TESTS) \
                $(filter-out $(LONG_TESTS),$(wildcard tests/python/test_*.sh tests/targets/test_*.sh)) \
                $(filter $(BUILD)/tests/targets/%,$(TESTS))
SLOW_TARGET_TESTS := $(wildcard tests/targets/slow_*.sh)
RUN_TARGET_TESTS = EDGEWISE=$(BUILD)/edgewise TEST_TIMEOUT=3600 scripts/run-tests

targets-ready:
	@$(PACKAGES) install build test python targets
	@$(MAKE) -s $(JOBS) all $(TARGET_TESTS)

tested-compilers: targets-ready
	@$(BUILD)/edgewise setup torch-eager inductor onnxruntime tvm triton xla

test-targets: tested-compilers
	@$(RUN_TARGET_TESTS) $(TARGET_TESTS)

test-targets-all: targets-ready
	@$(BUILD)/edgewise setup $(OUTSIDE_BACKENDS) triton
	@$(RUN_TARGET_TESTS) $(SLOW_TARGET_TESTS) $(TARGET_TESTS)

bench: targets-ready
	@$(BUILD)/edgewise setup onnxruntime inductor >&2
	@scripts/bench-targets $(BUILD)/edgewise

MINUTES ?= 20
hindsight: targets-ready
	@scripts/hindsight $(BUILD)/edgewise $(BUILD)/hindsight $(MINUTES) $(BACKENDS)

# The stored cases are replaced only once all the new ones are there.
conformance: targets-ready
	@$(BUILD)/edgewise setup torch-eager
	@$(MAKE) -s $(JOBS) $(BUILD)/tests/tools/conformance_suite
	@rm -rf $(BUILD)/conformance && mkdir $(BUILD)/conformance
	@$(BUILD)/tests/tools/conformance_suite $(BUILD)/conformance
	@$(BUILD)/edgewise record $(BUILD)/conformance -b torch-eager >$(BUILD)/conformance.log || \
	    { cat $(BUILD)/conformance.log; exit 1; }
	@cp $(BUILD)/conformance/* corpus/conformance/

opinfo: targets-ready
	@$(BUILD)/edgewise setup torch-eager
	@scripts/check-opinfo $(BUILD)/edgewise $(OPS)

findings: targets-ready
	@$(BUILD)/edgewise setup $(OUTSIDE_BACKENDS)
	@python3 scripts/findings_table.py $(BUILD)/edgewise
