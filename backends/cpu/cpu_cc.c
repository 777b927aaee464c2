// Backend `cpu-cc`: the text of `cpu` through an optimizing C compiler, many programs a file.
#include <dlfcn.h>
#include <stdlib.h>

#include "backends/compiler/driver.h"
#include "backends/compiler/emit_c.h"
#include "backends/cpu/cpu.h"
#include "backends/cpu/launch.h"
#include "backends/cpu/toolchain.h"

enum { PROGRAMS_A_FILE = 32 };

typedef struct {
    Driver driver;
    Pool pool;
    Toolchain toolchain;
    const Loops **programs; // by slot
} Session;

static bool cc_available(const BackendConfig *config, Diagnostic *diagnostic) {
    return driver_check_options(config, diagnostic) && toolchain_exists(config, diagnostic);
}

static void cc_close(void *handle) {
    Session *session = handle;
    driver_close(&session->driver);
    toolchain_close(&session->toolchain);
    pool_free(&session->pool);
    free(session);
}

static void *cc_open(const BackendConfig *config, Diagnostic *diagnostic) {
    Session *session = driver_new_session(sizeof(Session), config, false, diagnostic);
    if (!session || toolchain_open(&session->toolchain, config, diagnostic))
        return session;
    cc_close(session);
    return NULL;
}

static const char *cc_version(void *handle) {
    return ((const Session *)handle)->toolchain.version;
}

static int cc_pack_size(void *handle) {
    (void)handle;
    return PROGRAMS_A_FILE;
}

static bool cc_compile_pack(void *handle, Job *pack, Job *jobs, int count) {
    Session *session = handle;
    session->programs = ARENA_ARRAY(pack->arena, const Loops *, count);
    for (int slot = 0; slot < count; slot++)
        session->programs[slot] = driver_compile(&session->driver, &jobs[slot]);
    if (pack == jobs && !session->programs[0])
        return false;
    pack->enter(pack, "compile");
    return toolchain_load(&session->toolchain, pack,
                          emit_c_many(pack->arena, session->programs, count));
}

static bool cc_compile(void *handle, Job *job) {
    return cc_compile_pack(handle, job, job, 1);
}

static bool cc_run(void *handle, Job *job, int run, RunResult *result) {
    Session *session = handle;
    Entry *entry =
        (Entry *)dlsym(session->toolchain.library, arena_printf(job->arena, "run%d", job->slot));
    if (!entry)
        return job_fail(job, VERDICT_INTERNAL, "%s", dlerror());
    return launch_run(job, &session->pool, &(Executable){session->programs[job->slot], entry}, run,
                      result);
}

const Backend CPU_CC_BACKEND = {
    .name = "cpu-cc",
    .summary = "the included compiler; its C text is compiled by the system's gcc or clang",
    .timeout_seconds = 120,
    .option_keys = (const char *const[]){"cc", "flags", COMPILER_OPTION_KEYS, NULL},
    .takes_faults = true,
    .slow = true,
    .available = cc_available,
    .open = cc_open,
    .version = cc_version,
    .layers = driver_layers,
    .compile = cc_compile,
    .run = cc_run,
    .close = cc_close,
    .pack_size = cc_pack_size,
    .compile_pack = cc_compile_pack,
};
