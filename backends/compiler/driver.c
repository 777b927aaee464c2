#include "backends/compiler/driver.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool driver_check_options(const BackendConfig *config, Diagnostic *diagnostic) {
    CompilerOptions options;
    return compiler_options_parse(config, &options, diagnostic);
}

static bool check_appendable(const char *path, Diagnostic *diagnostic) {
    FILE *file = fopen(path, "ae");
    if (!file)
        return diagnose(diagnostic, "%s: %s", path, strerror(errno));
    fclose(file);
    return true;
}

static bool driver_open(Driver *driver, const BackendConfig *config, bool on_grid,
                        Diagnostic *diagnostic) {
    *driver = (Driver){.on_grid = on_grid,
                       .layers = {LAYER_UNOPTIMIZED},
                       .counts_path = backend_option(config, "rule-counts")};
    if (!compiler_options_parse(config, &driver->options, diagnostic) ||
        !fault_find(config->fault, &driver->faults, diagnostic))
        return false;
    for (int stage = 0, count = 1; stage < STAGE_COUNT; stage++)
        if (stages_have(OPTIMIZING_STAGES & ~driver->options.disabled, stage))
            driver->layers[count++] = STAGE_NAMES[stage];
    return !driver->counts_path || check_appendable(driver->counts_path, diagnostic);
}

void *driver_new_session(size_t size, const BackendConfig *config, bool on_grid,
                         Diagnostic *diagnostic) {
    Driver *session = calloc(1, size);
    if (!session)
        bug("out of memory");
    if (driver_open(session, config, on_grid, diagnostic))
        return session;
    free(session);
    return NULL;
}

const char *const *driver_layers(void *session) {
    return ((const Driver *)session)->layers;
}

// A layer is named after the last pass that it has.
static Stages stages_beyond(const char *layer) {
    Stages beyond = 0;
    for (int stage = STAGE_COUNT - 1; stage >= 0 && strcmp(layer, STAGE_NAMES[stage]) != 0; stage--)
        beyond |= 1U << stage;
    return beyond & OPTIMIZING_STAGES;
}

const Loops *driver_compile(Driver *driver, Job *job) {
    Diagnostic diagnostic;
    Compilation unit = {job->arena,  job->subject,    driver->faults.first, job,
                        &diagnostic, driver->options, driver->on_grid,      driver->rule_hits};
    if (job->layer)
        unit.options.disabled |= stages_beyond(job->layer);
    bool compiled = pipeline_run(&unit);
    if (job->attach && unit.dumps.length)
        job->attach(job, "dumps.txt", text_string(&unit.dumps));
    if (!compiled)
        job_fail(job, unit.graph && unit.graph->unsupported ? VERDICT_UNSUPPORTED : VERDICT_ERROR,
                 "%s", diagnostic.message);
    return compiled ? unit.loops : NULL;
}

// The lines fit the stream's buffer, so those of several workers do not mix.
void driver_close(const Driver *driver) {
    FILE *file = driver->counts_path ? fopen(driver->counts_path, "ae") : NULL;
    if (!file)
        return;
    for (int rule = 0; rule < simplify_rule_count(); rule++)
        fprintf(file, "%s %lld\n", simplify_rule_name(rule), (long long)driver->rule_hits[rule]);
    fclose(file);
}
