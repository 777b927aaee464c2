#include "harness/exec/pack.h"

#include <string.h>

#include "corpus/case/aliases.h"
#include "harness/exec/companions.h"
#include "reports/signature.h"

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
    return pack->fates[at] == PACKED_UNTRIED && !case_has_aliases(&checked->subject) &&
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
    // Where each case is compiled apart, one that fails spoils no other.
    if (sandbox->window >= sandbox->pack_size || sandbox->compiles_apart)
        sandbox->window = 0;
}

static bool try_together(Pack *pack, const int *members, int count, Diagnostic *diagnostic) {
    Arena *arena = pack->arena;
    Case *subjects = ARENA_ARRAY(arena, Case, count);
    Packed *fates = ARENA_ARRAY(arena, Packed, count);
    Execution *executions = ARENA_ARRAY(arena, Execution, count);
    for (int i = 0; i < count; i++)
        subjects[i] = pack->checked_cases[members[i]].subject;
    PackTry tried = {count, arena_copy(arena, members, (size_t)count * sizeof *members)};
    if (!sandbox_execute_pack(pack->sandbox, arena, subjects, count, fates, executions,
                              &tried.outcome, diagnostic))
        return false;
    ARENA_PUSH(arena, pack->tries, pack->try_count, tried);
    bool failed = false, has_suspect = false, searching = members[0] < pack->suspect_end;
    for (int i = 0; i < count; i++) {
        pack->fates[members[i]] = fates[i];
        pack->alone[members[i]] = fates[i] == PACKED_DONE && executions[i].effort.apart;
        pack->executions[members[i]] = executions[i];
        if (fates[i] == PACKED_DONE &&
            !judge_execution(pack->sandbox, arena, &pack->checked_cases[members[i]],
                             &pack->executions[members[i]], diagnostic))
            return false;
        failed |= fates[i] == PACKED_UNTRIED;
        has_suspect |= fates[i] == PACKED_SUSPECT ||
                       (pack->alone[members[i]] && executions[i].outcome.verdict == VERDICT_CRASH);
    }
    if (failed)
        pack->suspect_end = has_suspect ? 0 : members[count - 1] + 1;
    if (failed && !searching && !pack->sandbox->compiles_apart)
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

static bool has_member(const PackTry *tried, int at) {
    for (int i = 0; i < tried->count; i++)
        if (tried->members[i] == at)
            return true;
    return false;
}

bool pack_has_failed_with(const Pack *pack, int at) {
    for (const PackTry *tried = pack->tries; tried < pack->tries + pack->try_count; tried++)
        if (verdict_is_divergence(tried->outcome.verdict) && has_member(tried, at))
            return true;
    return false;
}

// A companion that fails by itself would end the pack, and hide what is looked for.
static Case with_companions(const Pack *pack, const PackTry *tried, int at) {
    Case subject = pack->checked_cases[at].subject;
    Companions others = {0};
    for (const int *member = tried->members; member < tried->members + tried->count; member++)
        if (*member == at)
            others.place = others.count;
        else if (pack->fates[*member] == PACKED_DONE && !pack->executions[*member].outcome.phase)
            ARENA_PUSH(pack->arena, others.cases, others.count,
                       pack->checked_cases[*member].subject);
    companions_attach(pack->arena, &subject, &others);
    return subject;
}

Case pack_case(const Pack *pack, int at) {
    for (int i = pack->try_count - 1; i >= 0 && !pack->alone[at]; i--)
        if (has_member(&pack->tries[i], at))
            return with_companions(pack, &pack->tries[i], at);
    return pack->checked_cases[at].subject;
}

static bool find_failure(const Pack *pack, const PackTry *tried, PackFailure *failure) {
    *failure = (PackFailure){-1, .outcome = tried->outcome};
    if (!verdict_is_divergence(tried->outcome.verdict))
        return false;
    for (const int *member = tried->members; member < tried->members + tried->count; member++) {
        const Outcome *own = &pack->executions[*member].outcome;
        if (signature_same_symptom(pack->arena, own, &tried->outcome) ||
            (own->verdict == VERDICT_CRASH && strcmp(own->message, tried->outcome.message) == 0))
            return false;
        failure->may_be_explained |= own->verdict != VERDICT_PASS;
        if (own->verdict == VERDICT_PASS && failure->at < 0)
            failure->at = *member;
    }
    if (failure->at >= 0)
        failure->subject = with_companions(pack, tried, failure->at);
    return companions_exist(&failure->subject);
}

int pack_failures(const Pack *pack, PackFailure **failures) {
    int count = 0;
    *failures = NULL;
    for (int i = pack->try_count - 1; i >= 0; i--) {
        PackFailure failure;
        bool is_new = find_failure(pack, &pack->tries[i], &failure);
        for (int other = 0; is_new && other < count; other++)
            is_new =
                !signature_same_symptom(pack->arena, &(*failures)[other].outcome, &failure.outcome);
        if (is_new)
            ARENA_PUSH(pack->arena, *failures, count, failure);
    }
    return count;
}
