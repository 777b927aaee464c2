#include "harness/engines/hatch.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/process.h"
#include "harness/version.h"

static void name_build(char *name, size_t room) {
    snprintf(name, room, "%s %zu", EDGEWISE_VERSION, sizeof(Hatch));
}

static Hatch *map(int descriptor) {
    void *memory = mmap(NULL, sizeof(Hatch), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

Hatch *hatch_new(int *descriptor, Diagnostic *diagnostic) {
    *descriptor = memfd_create("edgewise-hatch", MFD_CLOEXEC);
    Hatch *hatch =
        *descriptor >= 0 && ftruncate(*descriptor, sizeof(Hatch)) == 0 ? map(*descriptor) : NULL;
    if (hatch) {
        name_build(hatch->build, sizeof hatch->build);
        return hatch;
    }
    diagnose(diagnostic, "cannot share memory with the fuzz target: %s", strerror(errno));
    if (*descriptor >= 0)
        close(*descriptor);
    return NULL;
}

void hatch_free(Hatch *hatch, int descriptor) {
    munmap(hatch, sizeof(Hatch));
    close(descriptor);
}

Hatch *hatch_attach(int *bell) {
    char *descriptors = getenv(ENV_HATCH), build[sizeof((Hatch *)NULL)->build];
    if (!descriptors)
        return NULL;
    Hatch *hatch = map((int)strtol(descriptors, &descriptors, 10));
    *bell = (int)strtol(descriptors, NULL, 10);
    name_build(build, sizeof build);
    if (hatch && strncmp(hatch->build, build, sizeof build) == 0)
        return hatch;
    fputs("edgewise: this fuzz target is from another build of edgewise; build it again\n", stderr);
    _exit(EXIT_TROUBLE);
}

// Where the hash is, or else would go. 0 marks a free slot.
static int failed_slot(const Hatch *hatch, uint64_t hash) {
    int slot = (int)(hash % FAILED_SLOTS);
    for (int tried = 0; tried < FAILED_SLOTS && hatch->failed[slot] && hatch->failed[slot] != hash;
         tried++)
        slot = (slot + 1) % FAILED_SLOTS;
    return slot;
}

void hatch_add_failed(Hatch *hatch, uint64_t hash) {
    if (++hatch->failed_count > FAILED_SLOTS / 2) {
        memset(hatch->failed, 0, sizeof hatch->failed);
        hatch->failed_count = 1;
    }
    hatch->failed[failed_slot(hatch, hash)] = hash;
}

bool hatch_has_failed(const Hatch *hatch, uint64_t hash) {
    return hatch->failed[failed_slot(hatch, hash)] == hash;
}

static const char *copy_text(Arena *arena, const char *text, size_t room) {
    return arena_string(arena, text, strnlen(text, room));
}

Outcome hatch_outcome(Arena *arena, const Hatch *hatch) {
    Outcome outcome = {hatch->verdict};
    outcome.phase = *hatch->phase ? copy_text(arena, hatch->phase, sizeof hatch->phase) : NULL;
    outcome.message = copy_text(arena, hatch->cause.message, sizeof hatch->cause.message);
    if (outcome.verdict == VERDICT_PASS || (unsigned)outcome.verdict >= VERDICT_COUNT) {
        outcome.verdict = VERDICT_CRASH;
        outcome.message = "the fuzz target died";
    }
    if (hatch->turn != TURN_COMPILER)
        outcome.verdict = VERDICT_INTERNAL;
    return outcome;
}
