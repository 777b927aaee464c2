# The files of corpus/motifs/ are a part of the binary.
MOTIF_FILES := $(sort $(wildcard corpus/motifs/*.motifs))

%/generators/motifs/library.o %/generators/motifs/library.tidy: \
    private PROJECT_CFLAGS += -D'EACH_FILE(X)=$(patsubst %,X("%"),$(MOTIF_FILES))'
$(call every_object,generators/motifs/library): $(MOTIF_FILES) corpus/motifs/
