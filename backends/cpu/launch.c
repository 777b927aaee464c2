// Each run is executed twice: with the guard page above the buffers and then below them, and with
// poisons that differ in every bit. A correct program gives the same bytes both times.
#include "backends/cpu/launch.h"

#include <string.h>

enum { POISON = 0xa5, OTHER_POISON = 0x5a };

typedef struct {
    Job *job;
    Pool *pool;
    const Executable *executable;
    const Run *run;
} Launch;

static bool execute(const Launch *launch, Arena *arena, Conditions conditions, RunResult *result) {
    const Executable *executable = launch->executable;
    Machine machine;
    machine_start(&machine, arena, launch->pool, executable->loops, launch->run, conditions);
    machine.context = executable->context;
    bool finished = true;
    if (executable->execute)
        finished = executable->execute(&machine, executable->entry, launch->job);
    else
        machine_execute(&machine, executable->entry);
    if (finished)
        *result = machine_results(&machine);
    machine_stop(&machine);
    if (finished && machine.wrote_outside)
        return job_fail(launch->job, VERDICT_CRASH, "a write outside the elements of a buffer");
    return finished;
}

static bool same_tensors(const Tensor *a, const Tensor *b, int count) {
    for (int i = 0; i < count; i++)
        if (!shape_equal(&a[i].shape, &b[i].shape) ||
            memcmp(a[i].data, b[i].data, tensor_bytes(&a[i])) != 0)
            return false;
    return true;
}

static bool same_results(const Launch *launch, const RunResult *a, const RunResult *b) {
    return same_tensors(a->outputs, b->outputs, a->output_count) &&
           same_tensors(a->inputs_after, b->inputs_after,
                        launch->job->subject->program.input_count);
}

// Where the two differ, a third execution tells which of the poisons was read.
static bool confirm(const Launch *launch, Arena *scratch, const RunResult *first) {
    RunResult again;
    if (!execute(launch, scratch, (Conditions){GUARD_BELOW, OTHER_POISON, OTHER_POISON}, &again))
        return false;
    if (same_results(launch, first, &again))
        return true;
    if (!execute(launch, scratch, (Conditions){GUARD_ABOVE, POISON, OTHER_POISON}, &again))
        return false;
    if (!same_results(launch, first, &again))
        return job_fail(launch->job, VERDICT_CRASH, "a read outside the elements of an input");
    return job_fail(launch->job, VERDICT_WRONG_VALUE,
                    "a result holds, or was computed from, memory that was never written");
}

bool launch_run(Job *job, Pool *pool, const Executable *executable, int run, RunResult *result) {
    Launch launch = {job, pool, executable, &job->subject->runs[run]};
    job->enter(job, "run");
    Arena scratch = {0};
    bool sound = execute(&launch, job->arena, (Conditions){GUARD_ABOVE, POISON, POISON}, result) &&
                 (executable->unordered || confirm(&launch, &scratch, result));
    arena_free(&scratch);
    return sound;
}
