// The gate's stored cases: each result beside its entry, and the entries that met no result.
#include <string.h>
#include <sys/stat.h>

#include "harness/cli/batch.h"
#include "harness/cli/gate/gate.h"
#include "harness/cli/replay.h"
#include "reports/paths.h"

static void check_result(Gate *gate, const Result *result) {
    Check check = {.result = *result};
    if (result->backend)
        check.entry = known_case(&gate->known, result->backend, result->path);
    check.standing = standing_of(result, check.entry);
    if (result->backend && result->outcome.verdict != VERDICT_PASS)
        check.replay = invocation_replay_command(gate->invocation, result->path, result->backend,
                                                 result->planted);
    gate_add_check(gate, &check);
}

static bool was_searched_for(const Gate *gate, const char *path) {
    const Lines *operands = &gate->invocation->arguments.operands;
    for (int i = 0; i < operands->count; i++)
        if (path_within(path_real(gate->invocation->arena, operands->lines[i]), path))
            return true;
    return false;
}

// An entry for a case outside the folders that were named is none of this run's business.
static void check_entries(Gate *gate, const char *backend) {
    const Known *known = &gate->known;
    for (int at = 0; at < known->text.count; at++) {
        const KnownEntry *entry = known->text.lines[at].entry;
        const char *path =
            entry && known_is_about(known, entry, backend) ? known_case_path(known, entry) : NULL;
        struct stat status;
        if (path && lstat(path, &status) != 0 && was_searched_for(gate, path))
            gate_add_check(gate, &(Check){STANDING_GONE, {entry->path, backend}, entry});
    }
}

// Or a backend that refuses everything would pass, once all its refusals are listed.
static void check_some_pass(Gate *gate, const Batch *batch, const Target *target) {
    for (const Result *result = batch->results; result < batch->results + batch->result_count;
         result++)
        if (result->backend && strcmp(result->backend, target->label) == 0 &&
            result->outcome.verdict == VERDICT_PASS)
            return;
    gate_add_check(
        gate, &(Check){STANDING_NO_PASS, {"stored cases", target->label, target->config.fault}});
}

bool gate_check_stored(Gate *gate) {
    Batch batch = {gate->invocation, &gate->known};
    const Targets *targets = &gate->plan.targets;
    bool done = batch_run(&batch, targets, replay_case);
    for (int i = 0; i < batch.result_count; i++)
        check_result(gate, &batch.results[i]);
    if (!done)
        return false;
    for (int i = 0; batch.cases > 0 && i < targets->count; i++) {
        check_entries(gate, targets->items[i].label);
        check_some_pass(gate, &batch, &targets->items[i]);
    }
    gate_add_summary(gate, batch_summary(&batch));
    return true;
}
