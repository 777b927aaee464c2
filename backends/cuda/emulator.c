// Backend `cuda-emu`: the CUDA text, unchanged, is compiled by libtcc, and its threads run one
// after another in a shuffled order over guarded buffers. That tests indexing, guards and
// independence of order; it does not test NVIDIA's compiler, or threads that interleave.
#include <stdlib.h>

#include "backends/compiler/driver.h"
#include "backends/compiler/emit_c.h"
#include "backends/cpu/jit.h"
#include "backends/cpu/launch.h"
#include "backends/cuda/cuda.h"
#include "backends/cuda/dialect.h"

typedef void ThreadFunction(int kernel, void **buffers, int64_t *slots);

typedef struct {
    Driver driver;
    Pool pool;
    Jit jit;
    const Loops *loops;
    DeviceProgram program;
    ThreadFunction *run_thread;
    struct {
        unsigned block, thread, block_size;
    } place;        // what the text's built-in variables read
    uint64_t order; // the state of the shuffle
} Session;

static void add_built_ins(Text *text, const Session *session) {
    text_add(text,
             "#define __global__ static\n#define __device__\n"
             "#define atomicCAS(at, old, new) (*(at) == (old) ? (*(at) = (new), (old)) : *(at))\n"
             "#define atomicAdd(at, more) (*(at) += (more))\n"
             "typedef struct { unsigned x; } dim3;\n");
    text_printf(text,
                "#define blockIdx (*(dim3 *)%p)\n#define threadIdx (*(dim3 *)%p)\n"
                "#define blockDim (*(dim3 *)%p)\n",
                (const void *)&session->place.block, (const void *)&session->place.thread,
                (const void *)&session->place.block_size);
    c_math_declare(text, &session->program.helpers.math);
}

static void add_call(Text *text, const DeviceKernel *kernel) {
    const KernelParameters *parameters = &kernel->parameters;
    text_printf(text, "%s(", kernel->name);
    for (int i = 0; i < parameters->element_count; i++)
        text_printf(text, "%sb[%d]", i ? ", " : "", (int)parameters->elements[i]->integer);
    for (int i = 0; i < parameters->scalar_count; i++)
        text_printf(text, ", *(%s *)&s[%d]", c_dialect_type(parameters->scalars[i]->type),
                    parameters->scalars[i]->slot);
    text_add(text, ");");
}

static const char *emulated_text(Arena *arena, const Session *session) {
    Text text = {arena};
    add_built_ins(&text, session);
    text_add(&text, session->program.text);
    text_add(&text, "void run_thread(int kernel, void **b, long *s) {\n  switch (kernel) {\n");
    for (int i = 0; i < session->program.kernel_count; i++) {
        text_printf(&text, "  case %d: ", i);
        add_call(&text, &session->program.kernels[i]);
        text_add(&text, " break;\n");
    }
    text_add(&text, "  }\n}\n");
    return text_string(&text);
}

static void *emulator_open(const BackendConfig *config, Diagnostic *diagnostic) {
    return driver_new_session(sizeof(Session), config, true, diagnostic);
}

static const char *emulator_version(void *handle) {
    (void)handle;
    return "CUDA emulated on the host; no GPU ran it";
}

static bool emulator_compile(void *handle, Job *job) {
    Session *session = handle;
    jit_free(&session->jit);
    session->loops = driver_compile(&session->driver, job);
    if (!session->loops)
        return false;
    session->program = emit_device(session->loops, &CUDA_DIALECT);
    const char *const texts[] = {emit_c_host(session->loops), emulated_text(job->arena, session)};
    job->enter(job, "compile");
    Diagnostic diagnostic;
    if (!jit_link(&session->jit, texts, COUNT_OF(texts), &diagnostic))
        return job_fail(job, VERDICT_ERROR, "%s", diagnostic.message);
    session->run_thread = (ThreadFunction *)jit_symbol(&session->jit, "run_thread");
    return true;
}

static uint64_t next_random(Session *session) {
    session->order = session->order * 6364136223846793005U + 1442695040888963407U;
    return session->order >> 24;
}

// A permutation of the numbers up to `mask`, which is one less than a power of two.
static uint64_t shuffled(uint64_t number, uint64_t mask, const uint64_t keys[2]) {
    number = (number + keys[0]) * (keys[1] | 1) & mask;
    number ^= number >> 3;
    return (number + keys[1]) * (keys[0] | 1) & mask;
}

// Generated code has no signature before its functions for the sanitizer to check.
#ifdef __clang__
__attribute__((no_sanitize("function")))
#endif
static void
launch(Machine *machine, int kernel) {
    Session *session = machine->context;
    uint64_t threads = (uint64_t)machine_integer(machine, session->program.kernels[kernel].threads);
    uint64_t mask = 0, keys[2];
    keys[0] = next_random(session);
    keys[1] = next_random(session);
    while (mask + 1 < threads)
        mask = mask * 2 + 1;
    for (uint64_t turn = 0; turn <= mask; turn++) {
        uint64_t thread = shuffled(turn, mask, keys);
        if (thread >= threads)
            continue;
        session->place.block = (unsigned)(thread / THREADS_A_BLOCK);
        session->place.thread = (unsigned)(thread % THREADS_A_BLOCK);
        session->run_thread(kernel, machine->buffers, machine->slots);
    }
}

static void fetch(Machine *machine, int buffer) {
    (void)machine;
    (void)buffer;
}

// The order depends on the run alone, so a failure repeats, and both executions of a run agree.
static bool execute(Machine *machine, Entry *entry, Job *job) {
    Session *session = machine->context;
    session->order = (uint64_t)(machine->run - job->subject->runs);
    session->place.block_size = THREADS_A_BLOCK;
    machine->calls.launch = launch;
    machine->calls.fetch = fetch;
    machine_execute(machine, entry);
    return true;
}

static bool emulator_run(void *handle, Job *job, int run, RunResult *result) {
    Session *session = handle;
    Executable executable = {session->loops, session->jit.entry, execute, session};
    return launch_run(job, &session->pool, &executable, run, result);
}

static void emulator_close(void *handle) {
    Session *session = handle;
    driver_close(&session->driver);
    jit_free(&session->jit);
    pool_free(&session->pool);
    free(session);
}

const Backend CUDA_EMU_BACKEND = {
    .name = "cuda-emu",
    .summary = "the included compiler; its CUDA text is emulated on the host, with no GPU",
    .timeout_seconds = 60,
    .option_keys = (const char *const[]){COMPILER_OPTION_KEYS, NULL},
    .takes_faults = true,
    .on_grid = true,
    .available = driver_check_options,
    .open = emulator_open,
    .version = emulator_version,
    .layers = driver_layers,
    .compile = emulator_compile,
    .run = emulator_run,
    .close = emulator_close,
};
