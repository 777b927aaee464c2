# The files of corpus/operators/ are a part of the binary.
OPERATOR_FILES := $(sort $(wildcard corpus/operators/*.ops))

# The engines compile these files again, in folders of their own.
every_object = $(BUILD)/$1.o $(wildcard $(BUILD)/*/*/$1.o)

%/corpus/library/routines.o %/corpus/library/routines.tidy: \
    private PROJECT_CFLAGS += -D'EACH_FILE(X)=$(patsubst corpus/operators/%.ops,X(%),$(OPERATOR_FILES))'
# A folder's time changes when a file in it is removed or renamed.
$(call every_object,corpus/library/routines): $(OPERATOR_FILES) corpus/operators/
$(call every_object,corpus/case/pytorch_names): corpus/case/pytorch_names.txt

.PHONY: operator-list
operator-list: $(BUILD)/tests/tools/list_operators
	@$< >$(BUILD)/operators.md
	@sed -i -e '/^<!-- make operator-list -->$$/,/^<!-- end -->$$/{//!d}' docs/language.md
	@sed -i -e '/^<!-- make operator-list -->$$/r $(BUILD)/operators.md' docs/language.md
