# The files of corpus/operators/ are a part of the binary.
OPERATOR_FILES := $(sort $(wildcard corpus/operators/*.ops))

$(addprefix $(BUILD)/corpus/library/routines,.o .tidy): \
    private PROJECT_CFLAGS += -D'EACH_FILE(X)=$(patsubst corpus/operators/%.ops,X(%),$(OPERATOR_FILES))'
# A folder's time changes when a file in it is removed or renamed.
$(BUILD)/corpus/library/routines.o: $(OPERATOR_FILES) corpus/operators/
$(BUILD)/corpus/case/pytorch_names.o: corpus/case/pytorch_names.txt

.PHONY: operator-list
operator-list: $(BUILD)/tests/tools/list_operators
	@$< >$(BUILD)/operators.md
	@sed -i -e '/^<!-- make operator-list -->$$/,/^<!-- end -->$$/{//!d}' docs/language.md
	@sed -i -e '/^<!-- make operator-list -->$$/r $(BUILD)/operators.md' docs/language.md
