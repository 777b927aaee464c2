# make                   builds build/edgewise, and installs nothing
# make install           installs it under PREFIX; `make uninstall` removes it
# make dist              writes a tarball of the sources
# make wheel             writes a wheel that may be passed on
# make fuzz              a first campaign, then a planted bug
# make test              unit and end-to-end tests
# make test-sanitize     the same under AddressSanitizer and UndefinedBehaviorSanitizer
# make test-targets      the tests that need PyTorch, ONNX Runtime and TVM
# make test-targets-all  the same, and every other outside compiler
# make engines           builds the fuzz targets for libFuzzer and AFL++; `make test-engines` tests them
# make test-devices      the backends that need a compiler or a driver
# make test-kills        campaigns that are ended by SIGKILL
# make test-install      installs from the tarball, and uses that as an ordinary user
# make test-pip          installs by pip, and tests the command, the Python API and the pytest plug-in
# make test-slurm        runs the cluster script on a Slurm of one node
# make lint-workflows    checks the workflows for GitHub Actions
# make test-workflows    runs their shell steps
# make gpu-check         runs the GPU backends within ten minutes; `make gpu-kit` builds what it needs
# make bench             the rates of outside compilers, beside NNSmith's
# make hindsight         fuzzes old releases, beside NNSmith, and counts what has been fixed since
# make conformance       writes corpus/conformance/ anew, with outputs from PyTorch
# make opinfo            runs PyTorch's own samples of our operators, or of OPS, on the reference
# make operator-list     writes the list of operators in docs/language.md anew
# make findings          replays the findings, and writes the tables in docs/findings.md anew
# make lint              formatting, clang-tidy, warnings as errors, includes, shell and Python
# make format            formats the C
# From `make fuzz` on, they install the system packages that they miss.

BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 \
            -Wno-missing-field-initializers -Werror=switch
# The error bounds rely on every floating-point operation being rounded on its own.
PROJECT_CFLAGS := -std=c11 -D_GNU_SOURCE -I. -ffp-contract=off -pthread $(WARNINGS)
# Without libtcc, only the included compiler's backends are lost.
WITH_TCC ?= $(shell $(CC) $(CPPFLAGS) -E -include libtcc.h -x c /dev/null >/dev/null 2>&1 && echo yes || echo no)
WITH_TCC := $(WITH_TCC)
LEFT_OUT_yes := backends/without_tcc.c
LEFT_OUT_no := $(addprefix backends/,cpu/jit.c cpu/cpu.c cpu/cpu_cc.c opencl/opencl.c cuda/cuda.c \
                                     cuda/emulator.c triton/triton.c)
LDLIBS := -lcjson -lz $(if $(filter yes,$(WITH_TCC)),-ltcc) -ldl -lm -pthread
SANITIZE := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow \
            -fno-sanitize-recover=all

FOLDERS := corpus oracles generators backends reports harness
# Fixtures stay as a release left them.
C_FILES := $(sort $(filter-out tests/fixtures/%,$(shell find $(FOLDERS) tests docs -name '*.[ch]')))
# What has a `main`, or an engine's entry point, stays out of the library.
MANUAL_SOURCES := $(wildcard harness/cli/manuals/*.c)
SOURCES := $(filter-out harness/cli/main.c harness/engines/entry/% $(MANUAL_SOURCES) tests/% docs/% \
                        $(LEFT_OUT_$(WITH_TCC)),$(filter %.c,$(C_FILES)))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
LIBRARY := $(BUILD)/libedgewise.a
TEST_SUPPORT := $(BUILD)/libsupport.a
TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/test_*.c))
TOOLS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/tools/*.c))
# What `make test` runs: everything that needs no outside compiler.
OWN_TESTS := $(wildcard tests/e2e/test_*.sh) $(filter-out $(BUILD)/tests/targets/%,$(TESTS))
SCRIPTS := $(filter-out %.txt %.py,$(wildcard scripts/* .ci/run tests/*/*.sh docs/examples/*/*.sh \
                                          .clusterfuzzlite/*.sh harness/cli/python/relink))

# Goals that install first build in a second make, on every core unless -j was given.
PACKAGES := CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' scripts/packages
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
MAKEFLAGS += --no-print-directory

.PHONY: all always programs objects fuzz test test-sanitize lint tidy format clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/edgewise

$(BUILD)/edgewise: $(BUILD)/harness/cli/main.o $(LIBRARY)
	@echo "LD $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)
	@ln -sfnr corpus $(BUILD)/stored-corpus

# The examples include the header by its installed name.
$(BUILD)/docs/%: PROJECT_CFLAGS += -Ibackends/plugin

$(LIBRARY): $(OBJECTS) $(BUILD)/with-tcc
$(TEST_SUPPORT): $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
$(LIBRARY) $(TEST_SUPPORT):
	@rm -f $@
	@$(AR) qcs $@ $(filter %.o,$^)

$(BUILD)/%.o: %.c | $(BUILD)/packages-found
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/packages-found:
	@$(PACKAGES) check needed
	@mkdir -p $(@D) && touch $@

# Written only when the setting changes, so that the library is then made anew.
$(BUILD)/with-tcc: always
	@mkdir -p $(@D)
	@grep -qsx $(WITH_TCC) $@ || { echo $(WITH_TCC) >$@ && [ $(WITH_TCC) = yes ]; } || \
	    echo "Building without libtcc (libtcc-dev): the included compiler's backends are off."

$(TESTS) $(TOOLS): %: %.o $(TEST_SUPPORT) $(LIBRARY)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lcmocka $(LDLIBS)

programs: $(BUILD)/edgewise $(OWN_TESTS)
	@:

objects: $(patsubst %.c,$(BUILD)/%.o,$(filter %.c,$(C_FILES)))
	@:

fuzz:
	@$(PACKAGES) install build
	@$(MAKE) -s $(JOBS) all
	@scripts/first-campaign $(BUILD)

test:
	@$(PACKAGES) install build test
	@$(MAKE) $(JOBS) programs manuals
	@EDGEWISE=$(BUILD)/edgewise WITH_ENGINES=no scripts/run-tests $(OWN_TESTS)

test-sanitize:
	@$(MAKE) test BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZE)'

lint:
	@$(PACKAGES) install build test lint python
	@clang-format --dry-run --Werror $(C_FILES)
	@scripts/check-includes
	@shellcheck --external-sources $(SCRIPTS)
	@scripts/lint-python
	@$(MAKE) $(JOBS) objects all BUILD=$(BUILD)/gcc CC=gcc CFLAGS='-O2 -Werror'
	@$(MAKE) $(JOBS) objects all BUILD=$(BUILD)/clang CC=clang CFLAGS='-O0 -Werror'
	@scripts/check-same-cases $(BUILD)/gcc/edgewise $(BUILD)/clang/edgewise
	@$(MAKE) $(JOBS) --keep-going --output-sync tidy

# The object stands for the source and every header that it includes.
tidy: $(patsubst %.c,$(BUILD)/%.tidy,$(filter %.c,$(C_FILES)))
	@:

# In each function. The analyzer would take 225000, and four times as long.
ANALYZER_STEPS ?= 50000
# With fewer, it gives up on a caller in these, and reports paths that the caller rules out.
$(BUILD)/corpus/library/calls.tidy $(BUILD)/harness/triage/pin.tidy: ANALYZER_STEPS = 225000
$(BUILD)/%.tidy: $(BUILD)/%.o .clang-tidy
	@echo "TIDY $*.c"
	@clang-tidy --quiet $*.c -- $(PROJECT_CFLAGS) $(CPPFLAGS) -fno-caret-diagnostics \
	    -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STEPS)
	@touch $@

format:
	@$(PACKAGES) install lint
	@clang-format -i $(C_FILES)

clean:
	rm -rf $(BUILD)

include install.mk
include corpus/library/library.mk
include generators/motifs/motifs.mk
-include backends/included.mk
-include backends/external/targets.mk
-include harness/engines/engines.mk
include tests/clusters/clusters.mk
include tests/gpu/gpu.mk
-include reports/report.mk
-include $(wildcard $(patsubst %.c,$(BUILD)/%.d,$(filter %.c,$(C_FILES))))
