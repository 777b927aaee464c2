// Usage: bench_stages [CASES]
// The CPU time of each stage of the loop on `cpu`, for default cases, and the floor: libtcc
// compiling the same texts and nothing else. Each stage takes a row of cases before the next
// starts.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "backends/compiler/driver.h"
#include "backends/compiler/emit_c.h"
#include "backends/cpu/jit.h"
#include "backends/cpu/launch.h"
#include "generators/generate.h"
#include "harness/exec/wire.h"
#include "harness/support/process.h"
#include "oracles/compare.h"

enum { USUAL_CASES = 20000, ROW = 20 };

typedef struct {
    Arena arena;
    uint64_t index;
    Generated generated;
    Job job;
    const Loops *loops;
    const char *text;
    Jit jit;
    RunResult *results;
} Item;

typedef struct {
    Driver *driver;
    Pool pool;
    Diagnostic diagnostic;
    int64_t runs, operators;
} SandboxPair;

static void enter_unheard(Job *job, const char *phase) {
    (void)job, (void)phase;
}

static bool generate(SandboxPair *pair, Item *item) {
    arena_reset(&item->arena);
    return generate_case(&item->arena, &(GeneratorOptions){.skip_aliases = true}, 0, item->index,
                         &item->generated, &pair->diagnostic);
}

static bool send_case(SandboxPair *pair, Item *item) {
    Request request = {.count = 1, .subjects = &item->generated.subject};
    Text message = wire_write_request(&item->arena, &request);
    return wire_read_request(&item->arena, message.bytes + sizeof(WireHeader),
                             message.length - sizeof(WireHeader), &request, &pair->diagnostic);
}

static bool run_passes(SandboxPair *pair, Item *item) {
    item->job = (Job){&item->arena, &item->generated.subject, enter_unheard};
    item->loops = driver_compile(pair->driver, &item->job);
    return item->loops || diagnose(&pair->diagnostic, "%s", item->job.message);
}

static bool write_c(SandboxPair *pair, Item *item) {
    (void)pair;
    item->text = emit_c(item->loops);
    return true;
}

static bool compile_c(SandboxPair *pair, Item *item) {
    jit_free(&item->jit);
    return jit_compile(&item->jit, item->text, &pair->diagnostic);
}

static bool execute(SandboxPair *pair, Item *item) {
    int runs = item->generated.subject.run_count;
    item->results = ARENA_ARRAY(&item->arena, RunResult, runs);
    for (int run = 0; run < runs; run++)
        if (!launch_run(&item->job, &pair->pool, &(Executable){item->loops, item->jit.entry}, run,
                        &item->results[run]))
            return diagnose(&pair->diagnostic, "%s", item->job.message);
    return true;
}

static bool compare(SandboxPair *pair, Item *item) {
    const Case *subject = &item->generated.subject;
    pair->runs += subject->run_count;
    pair->operators += program_operator_count(&subject->program);
    for (int run = 0; run < subject->run_count; run++) {
        Difference difference = compare_result(&item->arena, subject, &item->generated.expectation,
                                               run, &item->results[run]);
        if (difference.verdict != VERDICT_PASS)
            return diagnose(&pair->diagnostic, "%s", difference.message);
    }
    return true;
}

static const struct {
    const char *name;
    bool (*take)(SandboxPair *pair, Item *item);
} STAGES[] = {
    {"generate, with reference outputs", generate},
    {"write and read the request", send_case},
    {"the compiler's passes", run_passes},
    {"write C", write_c},
    {"libtcc (the floor)", compile_c},
    {"execute every run", execute},
    {"compare", compare},
};

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool time_row(SandboxPair *pair, Item *row, uint64_t first, double *seconds) {
    for (int i = 0; i < ROW; i++)
        row[i].index = first + (uint64_t)i;
    for (int stage = 0; stage < COUNT_OF(STAGES); stage++) {
        double started = cpu_seconds();
        for (Item *item = row; item < row + ROW; item++)
            if (!STAGES[stage].take(pair, item))
                return diagnose_within(&pair->diagnostic, "case %llu: %s",
                                       (unsigned long long)item->index, STAGES[stage].name);
        seconds[stage] += cpu_seconds() - started;
    }
    return true;
}

static void print_rates(const SandboxPair *pair, const double *seconds, double cases) {
    printf("%.0f default cases, of %.1f operators and %.1f runs on average\n", cases,
           (double)pair->operators / cases, (double)pair->runs / cases);
    for (int stage = 0; stage < COUNT_OF(STAGES); stage++)
        printf("%-36s %8.1f us %9.0f cases/s\n", STAGES[stage].name, 1e6 * seconds[stage] / cases,
               cases / seconds[stage]);
}

int main(int argc, char **argv) {
    static Item row[ROW];
    static SandboxPair pair;
    long wanted = argc > 1 ? strtol(argv[1], NULL, 10) : USUAL_CASES, done = 0;
    double seconds[COUNT_OF(STAGES)] = {0};
    process_keep_freed_memory();
    pair.driver = driver_new_session(sizeof(Driver), &(BackendConfig){0}, false, &pair.diagnostic);
    bool going =
        pair.driver && (wanted > 0 || diagnose(&pair.diagnostic, "usage: bench_stages [CASES]"));
    for (; going && done < wanted; done += ROW)
        going = time_row(&pair, row, (uint64_t)done, seconds);
    if (going)
        print_rates(&pair, seconds, (double)done);
    else
        fprintf(stderr, "bench_stages: %s\n", pair.diagnostic.message);
    return going ? 0 : 2;
}
