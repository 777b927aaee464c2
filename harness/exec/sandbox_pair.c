#include "harness/exec/sandbox_pair.h"

SandboxPair sandbox_pair_make(Arena *arena, const Target *target) {
    SandboxPair pair = {.sandbox = {target}};
    if (target->config.fault) {
        Target sound = target_without_fault(target);
        pair.control.target = arena_copy(arena, &sound, sizeof sound);
    }
    return pair;
}

void sandbox_pair_stop(SandboxPair *pair) {
    sandbox_stop(&pair->sandbox);
    sandbox_stop(&pair->control);
}

Sandbox *sandbox_pair_choose(SandboxPair *pair, bool is_planted) {
    return !is_planted && pair->control.target ? &pair->control : &pair->sandbox;
}
