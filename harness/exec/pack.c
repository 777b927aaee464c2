#include "harness/exec/pack.h"

Pack pack_make(Sandbox *sandbox, Arena *arena, const CheckedCase *checked_cases, int count) {
    return (Pack){sandbox,
                  arena,
                  checked_cases,
                  count,
                  ARENA_ARRAY(arena, Packed, count),
                  ARENA_ARRAY(arena, Execution, count),
                  ARENA_ARRAY(arena, bool, count)};
}

static bool can_join(const Pack *pack, int at) {
    const CheckedCase *checked = &pack->checked_cases[at];
    return pack->fates[at] == PACKED_UNTRIED &&
           !expectation_inconclusive(&checked->subject, &checked->expectation);
}

// The cases to send next, from `first` on. Returns how many.
static int choose_members(const Pack *pack, int first, int *members) {
    const Sandbox *sandbox = pack->sandbox;
    bool searching = first < pack->suspect_end;
    int count = 0;
    for (int at = first; at < (searching ? pack->suspect_end : pack->count); at++)
        if (can_join(pack, at))
            members[count++] = at;
    int most = searching ? count / 2 : sandbox->window ? sandbox->window : sandbox->pack_size;
    return count < most ? count : most;
}

static void widen_window(Sandbox *sandbox) {
    if (sandbox->window)
        sandbox->window += 1 + sandbox->window / 4;
    if (sandbox->window >= sandbox->pack_size)
        sandbox->window = 0;
}

static bool try_together(Pack *pack, const int *members, int count, Diagnostic *diagnostic) {
    Arena *arena = pack->arena;
    Case *subjects = ARENA_ARRAY(arena, Case, count);
    Packed *fates = ARENA_ARRAY(arena, Packed, count);
    Execution *executions = ARENA_ARRAY(arena, Execution, count);
    for (int i = 0; i < count; i++)
        subjects[i] = pack->checked_cases[members[i]].subject;
    if (!sandbox_execute_pack(pack->sandbox, arena, subjects, count, fates, executions, diagnostic))
        return false;
    bool failed = false, has_suspect = false, searching = members[0] < pack->suspect_end;
    for (int i = 0; i < count; i++) {
        pack->fates[members[i]] = fates[i];
        pack->executions[members[i]] = executions[i];
        if (fates[i] == PACKED_DONE)
            judge_execution(pack->sandbox, arena, &pack->checked_cases[members[i]],
                            &pack->executions[members[i]]);
        failed |= fates[i] == PACKED_UNTRIED;
        has_suspect |= fates[i] == PACKED_SUSPECT;
    }
    if (failed)
        pack->suspect_end = has_suspect ? 0 : members[count - 1] + 1;
    if (failed && !searching)
        pack->sandbox->window = (count + 1) / 2;
    else if (!searching)
        widen_window(pack->sandbox);
    return true;
}

static bool try_alone(Pack *pack, int at, Diagnostic *diagnostic) {
    Execution *execution = &pack->executions[at];
    if (!judge_backend(pack->sandbox, pack->arena, &pack->checked_cases[at], execution, diagnostic))
        return false;
    pack->fates[at] = PACKED_DONE;
    pack->alone[at] = true;
    if (execution->outcome.phase)
        pack->suspect_end = 0;
    else if (at >= pack->suspect_end)
        widen_window(pack->sandbox);
    return true;
}

bool pack_judge(Pack *pack, int at, Diagnostic *diagnostic) {
    int *members = ARENA_ARRAY(pack->arena, int, pack->count);
    bool going = sandbox_start(pack->sandbox, diagnostic);
    while (going && pack->fates[at] != PACKED_DONE) {
        int count = can_join(pack, at) ? choose_members(pack, at, members) : 1;
        going = count > 1 ? try_together(pack, members, count, diagnostic)
                          : try_alone(pack, at, diagnostic);
    }
    return going;
}
