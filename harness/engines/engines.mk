# The fuzz targets and the goals round them: docs/engines.md. The Makefile includes this.

.PHONY: engines engines-libfuzzer engines-afl engines-common parser-targets install-engines \
        test-engines bench-stages coverage

CLANG ?= clang
AFL_CC ?= afl-clang-fast
ENTRY := harness/engines/entry
PARSER_TARGETS := $(addprefix $(BUILD)/fuzz-,case_file language replies known_issues)
LIBEXEC = $(DESTDIR)$(PREFIX)/libexec/edgewise
SCRIPTS += .clusterfuzzlite/build.sh

# Each flavour of object has a folder. What a target does not list comes from the plain library.
FLAVOURS := $(BUILD)/flavours
flavoured = $(patsubst %.c,$(FLAVOURS)/$1/%.o,$(filter $2,$(SOURCES)))
COMPILE_sanitized = $(CLANG) $(SANITIZE)
# Only the compiler guides the engines: not the reference, and not a planted fault.
COMPILE_guiding = $(CLANG) $(SANITIZE) -fsanitize-coverage=inline-8bit-counters,pc-table
COMPILE_parsing = $(CLANG) $(SANITIZE) -fsanitize=fuzzer-no-link
COMPILE_afl = AFL_QUIET=1 $(AFL_CC) -O2 -g
COMPILE_shared = $(CLANG) -O2 -fPIC -fvisibility=hidden
# The counts go straight to a mapped file, since a backend's process never exits in the usual way.
COMPILE_counted = $(CLANG) -O1 -fprofile-instr-generate -fcoverage-mapping -fprofile-update=atomic \
                  -mllvm -runtime-counter-relocation

define FLAVOUR_RULE
$$(FLAVOURS)/$1/%.o: %.c | $$(BUILD)/packages-found
	@mkdir -p $$(@D)
	@echo "CC $$< ($1)"
	@$$(COMPILE_$1) $$(PROJECT_CFLAGS) $$(CPPFLAGS) -MMD -MP -c -o $$@ $$<
endef
$(foreach flavour,sanitized guiding parsing afl shared counted,$(eval $(call FLAVOUR_RULE,$(flavour))))
-include $(shell find $(FLAVOURS) -name '*.d' 2>/dev/null)

$(BUILD)/fuzz-compiler-libfuzzer: $(BUILD)/$(ENTRY)/compiler.o $(call flavoured,guiding,backends/compiler/%) \
    $(call flavoured,sanitized,backends/cpu/% backends/cuda/emulator.c) \
    $(LIBRARY)
	@echo "LD $@"
	@$(CLANG) $(SANITIZE) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(BUILD)/fuzz-compiler-afl: $(BUILD)/$(ENTRY)/compiler.o $(call flavoured,afl,backends/compiler/%) $(LIBRARY)
	@echo "LD $@"
	@$(COMPILE_afl) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(BUILD)/afl-mutator.so: $(FLAVOURS)/shared/$(ENTRY)/afl_mutator.o \
    $(call flavoured,shared,corpus/% oracles/% generators/generate% generators/mutate% generators/random.c \
                            generators/motifs/% generators/options.c generators/reduce/draft.c \
                            harness/engines/breed.c harness/engines/engine_channel.c)
	@echo "LD $@"
	@$(CLANG) -shared -Wl,--no-undefined $(LDFLAGS) -o $@ $^ -lcjson -lz -lm

# For users to link with their compiler. Only the entry points stay global, so no name can clash.
$(BUILD)/edgewise-fuzz.o: $(BUILD)/$(ENTRY)/compiler.o $(LIBRARY)
	@echo "LD $@"
	@$(LD) -r -o $@ $^
	@objcopy --strip-debug --wildcard --keep-global-symbol='LLVMFuzzer*' $@

$(PARSER_TARGETS): $(BUILD)/fuzz-%: $(BUILD)/$(ENTRY)/%.o \
    $(call flavoured,parsing,corpus/% oracles/% harness/exec/wire.c harness/engines/parse_% \
                             backends/external/messages.c backends/external/worker.c) $(LIBRARY)
	@echo "LD $@"
	@$(CLANG) $(SANITIZE) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(BUILD)/write-seeds: $(BUILD)/$(ENTRY)/write_seeds.o $(LIBRARY)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

engines-common: $(BUILD)/edgewise $(BUILD)/edgewise-fuzz.o
	@ln -sfn "$$PWD/corpus" $(BUILD)/stored-corpus
engines-libfuzzer: engines-common $(BUILD)/fuzz-compiler-libfuzzer
	@:
engines-afl: engines-common $(BUILD)/fuzz-compiler-afl $(BUILD)/afl-mutator.so
	@:
parser-targets: $(PARSER_TARGETS) $(BUILD)/write-seeds
	@:

engines:
	@$(PACKAGES) install build engines
	@$(MAKE) $(JOBS) engines-libfuzzer engines-afl

install-engines: $(BUILD)/edgewise-fuzz.o
	install -D -m 644 -t '$(LIBEXEC)' $<
	@if ls "$$($(CLANG) -print-resource-dir 2>/dev/null)"/lib/*/libclang_rt.fuzzer*.a >/dev/null 2>&1; then \
	    $(MAKE) $(JOBS) $(BUILD)/fuzz-compiler-libfuzzer && \
	    install -t '$(LIBEXEC)' $(BUILD)/fuzz-compiler-libfuzzer; \
	else echo "Skipping the engine libfuzzer: it needs clang and its runtime (libclang-rt-dev)."; fi
	@if command -v $(AFL_CC) >/dev/null && $(CLANG) --version >/dev/null 2>&1; then \
	    $(MAKE) $(JOBS) $(BUILD)/fuzz-compiler-afl $(BUILD)/afl-mutator.so && \
	    install -t '$(LIBEXEC)' $(BUILD)/fuzz-compiler-afl $(BUILD)/afl-mutator.so; \
	else echo "Skipping the engine afl: it needs clang and afl++."; fi

test-engines:
	@$(PACKAGES) install build test engines
	@$(MAKE) -s $(JOBS) engines-libfuzzer engines-afl parser-targets
	@EDGEWISE=$(BUILD)/edgewise scripts/run-tests $(wildcard tests/engines/test_*.sh)

bench: bench-stages
bench-stages:
	@$(PACKAGES) install build test
	@$(MAKE) -s $(JOBS) all $(BUILD)/tests/tools/bench_stages
	@scripts/bench-stages $(BUILD)

$(BUILD)/edgewise-counted: $(BUILD)/harness/cli/main.o $(call flavoured,counted,backends/compiler/%) $(LIBRARY)
	@$(CLANG) -fprofile-instr-generate $(LDFLAGS) -o $@ $^ $(LDLIBS)

coverage:
	@$(PACKAGES) install build test engines
	@$(MAKE) -s $(JOBS) $(BUILD)/edgewise-counted
	@scripts/coverage $(BUILD)
