#include "harness/triage/pin.h"

#include <string.h>

#include "corpus/case/case_file.h"
#include "harness/exec/companions.h"
#include "harness/triage/probes.h"
#include "reports/known_failure.h"
#include "reports/signature.h"

static bool has_name(Arena *arena, const char *names, const char *name) {
    return strstr(arena_printf(arena, ",%s,", names), arena_printf(arena, ",%s,", name)) != NULL;
}

static void add_name(Text *names, const char *name) {
    if (!has_name(names->arena, text_string(names), name))
        text_printf(names, "%s%s", names->length ? "," : "", name);
}

// Fills `near` and `fails`. All probes run in one process, which is then renewed.
static bool run_probes(Sandbox *sandbox, Arena *arena, const Case *subject, const Outcome *outcome,
                       Pin *pin, Diagnostic *diagnostic) {
    bool is_wrong = verdict_is_wrong_result(outcome->verdict);
    Probe *probes;
    int count = probes_for(arena, sandbox, subject, outcome, &probes);
    Text digests = {arena}, names = {arena};
    add_name(&names, dtype_name(traits_data_dtype(&subject->program)));
    for (const Probe *probe = probes; probe < probes + count; probe++) {
        Execution execution;
        if (!observe_backend(sandbox, arena, &probe->checked, &execution, diagnostic))
            return false;
        const Outcome *seen = &execution.outcome;
        if (is_wrong ? seen->digest != NULL : signature_same_symptom(arena, seen, outcome))
            add_name(&names, probe->name);
        if (seen->digest)
            text_printf(&digests, "%s %s\n", probe->name, seen->digest);
    }
    sandbox->fresh |= digests.length > 0;
    pin->near = is_wrong && count > 0 ? signature_hash(arena, text_string(&digests)) : NULL;
    pin->fails = count > 0 ? text_string(&names) : NULL;
    return true;
}

// A forked process has its parent's addresses and garbage, and tomorrow's will not.
static bool digest_anew(Sandbox *sandbox, Arena *arena, const CheckedCase *checked,
                        const char **digest, Diagnostic *diagnostic) {
    Outcome outcome;
    sandbox_stop(sandbox);
    if (!observe_case(sandbox, arena, checked, &outcome, diagnostic))
        return false;
    *digest = outcome.digest;
    return true;
}

bool pin_measure(Sandbox *sandbox, Arena *arena, const CheckedCase *checked, const Outcome *outcome,
                 Pin *pin, Diagnostic *diagnostic) {
    const char *seen = outcome->digest, *again;
    Pin second = {0};
    *pin = (Pin){0};
    if (!verdict_is_wrong_result(outcome->verdict))
        return run_probes(sandbox, arena, &checked->subject, outcome, pin, diagnostic);
    if ((!seen && !digest_anew(sandbox, arena, checked, &seen, diagnostic)) ||
        !run_probes(sandbox, arena, &checked->subject, outcome, pin, diagnostic) ||
        !digest_anew(sandbox, arena, checked, &again, diagnostic) ||
        (!sandbox->target->backend->slow &&
         !run_probes(sandbox, arena, &checked->subject, outcome, &second, diagnostic)))
        return false;
    pin->got = !seen || !again            ? (seen ? seen : again)
               : strcmp(seen, again) == 0 ? seen
                                          : DIGEST_ANY;
    if (pin_takes_any(pin) || (second.near && strcmp(second.near, pin->near) != 0))
        pin->near = NULL;
    return true;
}

static const char *compare_pins(Arena *arena, const Pin *listed, const Pin *now) {
    Text spread = {arena};
    for (char *rest = listed->fails && now->fails ? arena_printf(arena, "%s", now->fails) : NULL;
         rest;) {
        const char *name = strsep(&rest, ",");
        if (!has_name(arena, listed->fails, name))
            add_name(&spread, name);
    }
    if (spread.length)
        return arena_printf(arena, "it now fails with %s too", text_string(&spread));
    return listed->near && now->near && !pin_has_digest(listed->near, now->near)
               ? "it is wrong in another way than is listed, with other data or dtypes"
               : NULL;
}

// An objection counts only if it comes again in a process that the listed case has not spoilt.
bool pin_check(Sandbox *sandbox, Arena *arena, const Case *subject, const Outcome *outcome,
               const Pin *pin, const char **objection, Diagnostic *diagnostic) {
    *objection = NULL;
    for (int tries = 0; (pin->near || pin->fails) && tries < 2 && (tries == 0 || *objection);
         tries++) {
        Pin now;
        sandbox->fresh |= tries > 0;
        if (!run_probes(sandbox, arena, subject, outcome, &now, diagnostic))
            return false;
        *objection = compare_pins(arena, pin, &now);
    }
    return true;
}

const char *pin_witness(Arena *arena, const Case *subject) {
    Case bare = {program_renamed(arena, &subject->program), subject->run_count,
                 ARENA_ARRAY(arena, Run, subject->run_count), .settings = subject->settings};
    for (int run = 0; run < subject->run_count; run++)
        bare.runs[run] = run_without_results(&subject->runs[run]);
    Companions companions;
    if (companions_exist(subject) && companions_read(arena, subject, &companions, &(Diagnostic){0}))
        companions_attach(arena, &bare, &companions);
    return case_encode_line(arena, &bare);
}

Pin pin_of_operators(Arena *arena, const Traits *common, const Pin *earlier, Verdict verdict) {
    Text names = {arena};
    for (int op = 0; op < op_count(); op++) {
        const char *name = arena_printf(arena, "%s()", OPS[op].name);
        if (common->ops[op] &&
            (!earlier || !earlier->fails || has_name(arena, earlier->fails, name)))
            add_name(&names, name);
    }
    return (Pin){verdict_is_wrong_result(verdict) ? DIGEST_ANY : NULL,
                 .fails = names.length ? text_string(&names) : NULL};
}

const char *pin_missing_operator(Arena *arena, const Pin *pin, const Traits *common) {
    for (int op = 0; pin->fails && op < op_count(); op++)
        if (!common->ops[op] &&
            has_name(arena, pin->fails, arena_printf(arena, "%s()", OPS[op].name)))
            return OPS[op].name;
    return NULL;
}
