#include "harness/engines/engine_channel.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/support/process.h"
#include "harness/support/version.h"

static void name_build(char *name, size_t room) {
    snprintf(name, room, "%s %zu", EDGEWISE_VERSION, sizeof(EngineChannel));
}

static EngineChannel *map(int descriptor) {
    void *memory =
        mmap(NULL, sizeof(EngineChannel), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

EngineChannel *engine_channel_new(int *descriptor, Diagnostic *diagnostic) {
    *descriptor = memfd_create("edgewise-channel", MFD_CLOEXEC);
    EngineChannel *channel = *descriptor >= 0 && ftruncate(*descriptor, sizeof(EngineChannel)) == 0
                                 ? map(*descriptor)
                                 : NULL;
    if (channel) {
        name_build(channel->build, sizeof channel->build);
        return channel;
    }
    diagnose(diagnostic, "cannot share memory with the fuzz target: %s", strerror(errno));
    if (*descriptor >= 0)
        close(*descriptor);
    return NULL;
}

void engine_channel_free(EngineChannel *channel, int descriptor) {
    munmap(channel, sizeof(EngineChannel));
    close(descriptor);
}

EngineChannel *engine_channel_attach(int *bell) {
    char *descriptors = getenv(ENV_CHANNEL), build[sizeof((EngineChannel *)NULL)->build];
    if (!descriptors)
        return NULL;
    EngineChannel *channel = map((int)strtol(descriptors, &descriptors, 10));
    *bell = (int)strtol(descriptors, NULL, 10);
    name_build(build, sizeof build);
    if (channel && strncmp(channel->build, build, sizeof build) == 0)
        return channel;
    fputs("edgewise: this fuzz target is from another build of edgewise; build it again\n", stderr);
    _exit(EXIT_TROUBLE);
}

// Where the hash is, or else would go. 0 marks a free slot.
static int failed_slot(const EngineChannel *channel, uint64_t hash) {
    int slot = (int)(hash % FAILED_SLOTS);
    for (int tried = 0;
         tried < FAILED_SLOTS && channel->failed[slot] && channel->failed[slot] != hash; tried++)
        slot = (slot + 1) % FAILED_SLOTS;
    return slot;
}

void engine_channel_add_failed(EngineChannel *channel, uint64_t hash) {
    if (++channel->failed_count > FAILED_SLOTS / 2) {
        memset(channel->failed, 0, sizeof channel->failed);
        channel->failed_count = 1;
    }
    channel->failed[failed_slot(channel, hash)] = hash;
}

bool engine_channel_has_failed(const EngineChannel *channel, uint64_t hash) {
    return channel->failed[failed_slot(channel, hash)] == hash;
}

static const char *copy_text(Arena *arena, const char *text, size_t room) {
    return arena_string(arena, text, strnlen(text, room));
}

Outcome engine_channel_outcome(Arena *arena, const EngineChannel *channel) {
    Outcome outcome = {channel->verdict};
    outcome.phase =
        *channel->phase ? copy_text(arena, channel->phase, sizeof channel->phase) : NULL;
    outcome.message = copy_text(arena, channel->cause.message, sizeof channel->cause.message);
    if (outcome.verdict == VERDICT_PASS || (unsigned)outcome.verdict >= VERDICT_COUNT) {
        outcome.verdict = VERDICT_CRASH;
        outcome.message = "the fuzz target died";
    }
    if (channel->turn != TURN_COMPILER)
        outcome.verdict = VERDICT_INTERNAL;
    return outcome;
}
