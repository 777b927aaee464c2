#include "backends/plugin/plugin.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "backends/external/sources.h"
#include "backends/plugin/edgewise_plugin.h"

_Static_assert((int)EDGEWISE_FLOAT64 == DTYPE_FLOAT64 && (int)EDGEWISE_INT64 == DTYPE_INT64,
               "the header's dtypes are passed on as they are");

// An output starts full of this, so that one left unwritten is wrong. It is no valid bool.
enum { POISON = 0x7f };

typedef struct {
    Arena arena;       // holds the session itself
    Arena for_program; // the source, which must outlast the job
    const BackendConfig *config;
    const EdgewisePlugin *plugin;
    const SourceForm *form;
    Emitted source;
    void *program;
    bool compiled;
} Session;

// One call into the library.
typedef struct {
    EdgewiseHost host; // first, so that the library's pointer leads here
    Session *session;
    Job *job;
    const char *message;
    RunResult result;
    bool bad_output;
} Visit;

static const char *host_option(EdgewiseHost *host, const char *key) {
    return backend_option(((Visit *)host)->session->config, key);
}

static void host_phase(EdgewiseHost *host, const char *name) {
    Job *job = ((Visit *)host)->job;
    if (job->enter && name)
        job->enter(job, arena_printf(job->arena, "%s", name));
}

static EdgewiseStatus host_fail(EdgewiseHost *host, EdgewiseStatus status, const char *message) {
    Visit *visit = (Visit *)host;
    visit->message = message ? arena_printf(visit->job->arena, "%s", message) : NULL;
    return status;
}

static void *host_output(EdgewiseHost *host, EdgewiseDType dtype, int32_t rank,
                         const int64_t *dims) {
    Visit *visit = (Visit *)host;
    Shape shape = {rank};
    bool sound = (unsigned)dtype < DTYPE_COUNT && 0 <= rank && rank <= MAX_RANK;
    for (int axis = 0; sound && axis < rank; axis++) {
        shape.dims[axis] = dims[axis];
        sound = dims[axis] >= 0;
    }
    if (!sound || shape_count(&shape) > MAX_RUN_BYTES / (int64_t)dtype_size((DType)dtype)) {
        visit->bad_output = true;
        return NULL;
    }
    Arena *arena = visit->job->arena;
    Tensor tensor = tensor_new(arena, (DType)dtype, &shape);
    ARENA_PUSH(arena, visit->result.outputs, visit->result.output_count, tensor);
    return memset(tensor.data, POISON, tensor_bytes(&tensor));
}

static Visit begin_visit(Session *session, Job *job) {
    return (Visit){{host_option, host_phase, host_fail, host_output}, session, job};
}

static bool end_visit(const Visit *visit, EdgewiseStatus status) {
    if (visit->bad_output)
        return job_fail(visit->job, VERDICT_ERROR, "an output has an impossible dtype or shape");
    return status == EDGEWISE_OK ||
           job_fail(visit->job,
                    status == EDGEWISE_UNSUPPORTED ? VERDICT_UNSUPPORTED : VERDICT_ERROR, "%s",
                    visit->message ? visit->message : "it gave no reason");
}

#pragma weak edgewise_plugin

bool plugin_is_linked(void) {
    return edgewise_plugin != NULL;
}

static bool plugin_available(const BackendConfig *config, Diagnostic *diagnostic) {
    return access(config->path, R_OK) == 0 ||
           diagnose(diagnostic, "%s: %s", config->path, strerror(errno));
}

// The library stays loaded: compilers seldom survive being unloaded.
static const EdgewisePlugin *load(Arena *arena, const char *path, Diagnostic *diagnostic) {
    const EdgewisePlugin *(*describe)(void) = edgewise_plugin;
    const char *file = strchr(path, '/') ? path : arena_printf(arena, "./%s", path);
    void *library = describe ? NULL : dlopen(file, RTLD_NOW);
    if (library)
        *(void **)&describe = dlsym(library, "edgewise_plugin");
    const EdgewisePlugin *plugin = describe ? describe() : NULL;
    if (!library && !describe)
        diagnose(diagnostic, "%s", dlerror());
    else if (!plugin)
        diagnose(diagnostic, "%s gives no edgewise_plugin; see edgewise_plugin.h", path);
    else if (plugin->version < 1 || plugin->version > EDGEWISE_PLUGIN_VERSION)
        diagnose(diagnostic, "%s is for version %d of the interface, and this edgewise has %d",
                 path, plugin->version, EDGEWISE_PLUGIN_VERSION);
    else if (!plugin->compile || !plugin->run || !plugin->takes || !source_form(plugin->takes))
        diagnose(diagnostic, "%s must set compile, run, and takes to \"onnx\" or \"torch\"", path);
    else
        return plugin;
    return NULL;
}

static void release_program(Session *session) {
    if (session->compiled && session->plugin->release)
        session->plugin->release(session->program);
    session->compiled = false;
    arena_reset(&session->for_program);
}

static void plugin_close(void *opened) {
    Session *session = opened;
    release_program(session);
    arena_free(&session->for_program);
    Arena arena = session->arena;
    arena_free(&arena);
}

static bool start(Session *session, Diagnostic *diagnostic) {
    Job job = {&session->arena};
    Visit visit = begin_visit(session, &job);
    return !session->plugin->start || end_visit(&visit, session->plugin->start(&visit.host)) ||
           diagnose(diagnostic, "%s", job.message);
}

static void *plugin_open(const BackendConfig *config, Diagnostic *diagnostic) {
    Arena arena = {0};
    Session *session = ARENA_NEW(&arena, Session);
    *session = (Session){arena, .config = config};
    session->plugin = load(&session->arena, config->path, diagnostic);
    if (!session->plugin || !start(session, diagnostic)) {
        plugin_close(session);
        return NULL;
    }
    session->form = source_form(session->plugin->takes);
    return session;
}

static const char *plugin_version(void *opened) {
    const Session *session = opened;
    return session->plugin->name ? session->plugin->name : session->config->path;
}

static bool plugin_compile(void *opened, Job *job) {
    Session *session = opened;
    release_program(session);
    job->enter(job, PHASE_EMIT);
    session->source = session->form->emit(&session->for_program, job->subject);
    if (session->source.unsupported)
        return job_fail(job, VERDICT_UNSUPPORTED, "%s", session->source.unsupported);
    job->enter(job, "compile");
    Visit visit = begin_visit(session, job);
    session->program = NULL;
    session->compiled = end_visit(
        &visit, session->plugin->compile(&visit.host, session->source.text, &session->program));
    return session->compiled;
}

static bool plugin_run(void *opened, Job *job, int run, RunResult *result) {
    Session *session = opened;
    const Program *program = &job->subject->program;
    Visit visit = begin_visit(session, job);
    Tensor *copies = ARENA_ARRAY(job->arena, Tensor, program->input_count);
    EdgewiseTensor *inputs = ARENA_ARRAY(job->arena, EdgewiseTensor, program->input_count);
    int32_t count = 0;
    for (int i = 0; i < program->input_count; i++) {
        Tensor *copy = &copies[i];
        *copy = tensor_copy(job->arena, &job->subject->runs[run].inputs[i]);
        bool is_in_source = program->inputs[i].constant && session->source.returned;
        if (!is_in_source)
            inputs[count++] = (EdgewiseTensor){(EdgewiseDType)copy->dtype, copy->shape.rank,
                                               copy->shape.dims, tensor_count(copy), copy->data};
    }
    if (!end_visit(&visit, session->plugin->run(&visit.host, session->program, inputs, count)))
        return false;
    *result = visit.result;
    result->inputs_after = copies;
    source_sort_result(&session->source, program, result);
    return true;
}

const Backend PLUGIN_BACKEND = {
    .name = "library",
    .summary = "your own compiler, as a library behind edgewise_plugin.h",
    .timeout_seconds = 60,
    .takes_any_option = true,
    .suffix = ".so",
    .available = plugin_available,
    .open = plugin_open,
    .version = plugin_version,
    .compile = plugin_compile,
    .run = plugin_run,
    .close = plugin_close,
};
