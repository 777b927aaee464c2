PARSER_TARGETS := case_file language replies
ENTRY := $(BUILD)/harness/engines/entry
LIB_FUZZING_ENGINE ?= -fsanitize=fuzzer

$(BUILD)/write-seeds: $(ENTRY)/write_seeds.o $(LIBRARY)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)
$(BUILD)/fuzz-%: $(ENTRY)/%.o $(LIBRARY)
	@$(CC) $(CFLAGS) $(LDFLAGS) $(LIB_FUZZING_ENGINE) -o $@ $^ $(LDLIBS)
