// The entry points of the differential target. Their interface has no place for state, hence the
// global.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "backends/plugin/plugin.h"
#include "harness/engines/breed.h"
#include "harness/engines/counters.h"
#include "harness/engines/differential.h"
#include "harness/engines/engine_client.h"
#include "harness/engines/entry/entry.h"
#include "harness/support/console.h"
#include "harness/support/process.h"

static struct {
    Arena lasting, arena;
    Targets targets;
    Contestant contestant;
    EngineClient client; // without a channel under a plain command line
    Breeder breeder;
} fuzzer;

static void announce(const char *phase) {
    if (fuzzer.client.channel)
        engine_client_enter(&fuzzer.client, phase);
}

static const char *setting(const char *name, const char *fallback) {
    const char *value = getenv(name);
    return value && *value ? value : fallback;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    const char *spec = setting(ENV_BACKEND, plugin_is_linked() ? "linked.so" : "cpu");
    Diagnostic diagnostic;
    if (!targets_parse(&fuzzer.lasting, &(Lines){1, &spec}, setting(ENV_INJECT, NULL), 0,
                       &fuzzer.targets, &diagnostic)) {
        console_error(diagnostic.message);
        _exit(EXIT_TROUBLE);
    }
    fuzzer.contestant = (Contestant){fuzzer.targets.items[0].backend, .announce = announce};
    if (engine_client_attach(&fuzzer.client))
        fuzzer.breeder.channel = fuzzer.client.channel;
    return 0;
}

// Not before the first case, by when the engine has forked: a compiler may start threads.
static bool open_session(Diagnostic *diagnostic) {
    Contestant *contestant = &fuzzer.contestant;
    if (contestant->session)
        return true;
    announce(PHASE_START);
    contestant->session = contestant->backend->open(&fuzzer.targets.items[0].config, diagnostic);
    return contestant->session != NULL;
}

static bool judge(const uint8_t *bytes, size_t length, Outcome *outcome) {
    static const GeneratorOptions EVERYTHING;
    const EngineChannel *channel = fuzzer.client.channel;
    Arena *arena = &fuzzer.arena;
    CheckedCase checked;
    Survey survey;
    Diagnostic diagnostic;
    arena_reset(arena);
    if (!differential_read(arena, bytes, length, channel ? &channel->options : &EVERYTHING,
                           &checked, &survey))
        return false;
    counters_mark_case(&survey);
    if (open_session(&diagnostic))
        *outcome = differential_judge(arena, &fuzzer.contestant, &checked);
    else
        *outcome =
            (Outcome){VERDICT_INTERNAL, PHASE_START, arena_printf(arena, "%s", diagnostic.message)};
    return true;
}

static void stop_at_failure(const Outcome *outcome) {
    if (!verdict_is_divergence(outcome->verdict) && outcome->verdict != VERDICT_INTERNAL)
        return;
    console_print(stderr, "edgewise: %s%s%s on %s\n%s\n", verdict_name(outcome->verdict),
                  outcome->phase ? " in " : "", outcome->phase ? outcome->phase : "",
                  fuzzer.targets.items[0].label, outcome->message);
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Outcome outcome;
    counters_mark_alive();
    if (!fuzzer.client.channel) {
        if (judge(bytes, length, &outcome))
            stop_at_failure(&outcome);
    } else if (engine_client_begin(&fuzzer.client, bytes, length)) {
        engine_client_end(&fuzzer.client, judge(bytes, length, &outcome) ? &outcome : NULL);
    }
    return 0;
}

// Where no mutant fits, the input stays: libFuzzer takes no empty one.
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed) {
    Bytes child = breed(&fuzzer.breeder, (Bytes){bytes, length}, (Bytes){0}, room, seed);
    memcpy(bytes, child.start, child.length);
    return child.length ? child.length : length;
}

// libFuzzer asks for this half of the time, so it too draws from all mutations.
size_t LLVMFuzzerCustomCrossOver(const uint8_t *bytes, size_t length, const uint8_t *other,
                                 size_t other_length, uint8_t *out, size_t room, unsigned seed) {
    Bytes child =
        breed(&fuzzer.breeder, (Bytes){bytes, length}, (Bytes){other, other_length}, room, seed);
    memcpy(out, child.start, child.length);
    return child.length;
}
