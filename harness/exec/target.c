// The list of backends, and the meaning of -b and --inject.
#include "harness/exec/target.h"

#include <stdlib.h>
#include <string.h>

#include "backends/cpu/cpu.h"
#include "backends/cuda/cuda.h"
#include "backends/external/outside.h"
#include "backends/external/own_python.h"
#include "backends/faults/faults.h"
#include "backends/opencl/opencl.h"
#include "backends/plugin/plugin.h"
#include "backends/triton/triton.h"
#include "corpus/case/settings.h"
#include "harness/exec/reference_backend.h"
#include "harness/support/names.h"
#include "reports/paths.h"

#define ENVIRONMENT(...)
#define OUTSIDE(id, ...) &id##_BACKEND,
static const Backend *const BACKENDS[] = {
    &REFERENCE_BACKEND,   &CPU_BACKEND,      &CPU_CC_BACKEND, &OPENCL_BACKEND,
    &CUDA_BACKEND,        &CUDA_EMU_BACKEND, &TRITON_BACKEND, &AOTI_TRITON_BACKEND,
#include "backends/external/outside.def"
    &PYTHON_FILE_BACKEND, &PLUGIN_BACKEND};

int backend_count(void) {
    return COUNT_OF(BACKENDS);
}

const Backend *backend_at(int index) {
    return BACKENDS[index];
}

const Backend *backend_find(const char *name, Diagnostic *diagnostic) {
    const char *names[COUNT_OF(BACKENDS)];
    int count = 0;
    for (int i = 0; i < COUNT_OF(BACKENDS); i++) {
        if (BACKENDS[i]->suffix)
            continue;
        names[count++] = BACKENDS[i]->name;
        if (strcmp(name, BACKENDS[i]->name) == 0)
            return BACKENDS[i];
    }
    name_check("backend", name, names, count, diagnostic);
    return NULL;
}

static bool ends_with(const char *text, const char *ending) {
    size_t length = strlen(text);
    return length > strlen(ending) && strcmp(text + length - strlen(ending), ending) == 0;
}

static const Backend *find_by_suffix(const char *path) {
    for (int i = 0; i < COUNT_OF(BACKENDS); i++)
        if (BACKENDS[i]->suffix && ends_with(path, BACKENDS[i]->suffix))
            return BACKENDS[i];
    return NULL;
}

// Takes the name or the path off the front of `spec`. A path may hold colons of its own.
static const Backend *take_backend(char **spec, const char **name, Diagnostic *diagnostic) {
    char *start = *spec;
    *name = strsep(spec, ":");
    Diagnostic unknown;
    const Backend *named = backend_find(start, &unknown);
    if (named)
        return named;
    while (!find_by_suffix(start) && *spec) {
        (*spec)[-1] = ':';
        strsep(spec, ":");
    }
    const Backend *backend = find_by_suffix(start);
    if (!backend && strchr(start, '/'))
        diagnose(diagnostic, "'%s' is no backend: give the path of a .py or .so file", start);
    else if (!backend)
        *diagnostic = unknown;
    return backend;
}

static bool fault_check(const char *list, Diagnostic *diagnostic) {
    Arena scratch = {0};
    const char **names = ARENA_ARRAY(&scratch, const char *, fault_count());
    for (int i = 0; i < fault_count(); i++)
        names[i] = fault_info(i)->name;
    bool known = true;
    for (char *rest = arena_printf(&scratch, "%s", list); known && rest;)
        known = name_check("fault", strsep(&rest, ","), names, fault_count(), diagnostic);
    arena_free(&scratch);
    return known;
}

static int compare_options(const void *a, const void *b) {
    return strcmp(((const BackendOption *)a)->key, ((const BackendOption *)b)->key);
}

static bool parse_options(Arena *arena, char *list, Target *target, Diagnostic *diagnostic) {
    const char *const *keys = target->backend->option_keys;
    int key_count = 0;
    while (keys && keys[key_count])
        key_count++;
    BackendOption *options = NULL;
    BackendConfig *config = &target->config;
    while (list) {
        char *value = strsep(&list, ",");
        const char *key = strsep(&value, "=");
        if (!target->backend->takes_any_option &&
            !name_check("option", key, keys, key_count, diagnostic))
            return false;
        if (!value || !*value)
            return diagnose(diagnostic, "option '%s' needs a value: %s=VALUE", key, key);
        if (backend_option(config, key))
            return diagnose(diagnostic, "option '%s' is given twice", key);
        ARENA_PUSH(arena, options, config->option_count, (BackendOption){key, value});
        config->options = options;
    }
    if (options)
        qsort(options, (size_t)config->option_count, sizeof options[0], compare_options);
    return true;
}

static bool parse_target(Arena *arena, const char *spec, Target *target, Diagnostic *diagnostic) {
    char *rest = arena_string(arena, spec, strlen(spec));
    const char *name;
    const Backend *backend = take_backend(&rest, &name, diagnostic);
    if (!backend)
        return false;
    *target = (Target){backend, .label = spec, .timeout_seconds = backend->timeout_seconds,
                       .arena = arena};
    target->config.path = backend->suffix ? name : NULL;
    if (!parse_options(arena, rest, target, diagnostic))
        return diagnose_within(diagnostic, "backend %s", name);
    Text label = {arena};
    text_add(&label, name);
    for (int i = 0; i < target->config.option_count; i++) {
        const BackendOption *option = &target->config.options[i];
        text_printf(&label, "%c%s=%s", i ? ',' : ':', option->key, option->value);
    }
    target->label = text_string(&label);
    return true;
}

bool targets_parse(Arena *arena, const Lines *specs, const char *fault, double timeout_seconds,
                   Targets *targets, Diagnostic *diagnostic) {
    if (fault && !fault_check(fault, diagnostic))
        return false;
    *targets = (Targets){specs->count, ARENA_ARRAY(arena, Target, specs->count)};
    bool planted = false;
    for (int i = 0; i < specs->count; i++) {
        Target *target = &targets->items[i];
        if (!parse_target(arena, specs->lines[i], target, diagnostic))
            return false;
        for (int earlier = 0; earlier < i; earlier++)
            if (strcmp(targets->items[earlier].label, target->label) == 0)
                return diagnose(diagnostic, "backend %s is given twice", target->label);
        if (timeout_seconds > 0)
            target->timeout_seconds = timeout_seconds;
        if (target->backend->takes_faults) {
            target->config.fault = fault;
            planted = true;
        }
    }
    if (fault && !planted)
        return diagnose(diagnostic, "--inject plants a bug in the included compiler, and no chosen "
                                    "backend uses that; try -b cpu");
    return true;
}

static bool takes_option(const Backend *backend, const char *wanted) {
    for (const char *const *key = backend->option_keys; key && *key; key++)
        if (strcmp(*key, wanted) == 0)
            return true;
    return false;
}

static bool lacks_python(const Target *target) {
    return takes_option(target->backend, "python") && !backend_option(&target->config, "python");
}

static void add_python(Arena *arena, BackendConfig *config, const char *python) {
    BackendOption *options = ARENA_ARRAY(arena, BackendOption, config->option_count + 1);
    for (int at = 0; at < config->option_count; at++)
        options[at] = config->options[at];
    options[config->option_count++] = (BackendOption){"python", python};
    config->options = options;
}

void targets_use_python(Arena *arena, Targets *targets, const char *python) {
    for (int i = 0; i < targets->count; i++)
        if (lacks_python(&targets->items[i]))
            add_python(arena, &targets->items[i].config, python);
}

bool target_answers_to(const Target *target, const char *label) {
    const char *path = target->config.path;
    if (strcmp(target->label, label) == 0 || !path)
        return strcmp(target->label, label) == 0;
    const char *options = target->label + strlen(path);
    if (*options && !ends_with(label, options))
        return false;
    Arena scratch = {0};
    const char *other = arena_string(&scratch, label, strlen(label) - strlen(options));
    bool same = strcmp(path_identity(&scratch, path), path_identity(&scratch, other)) == 0;
    arena_free(&scratch);
    return same;
}

const char *target_settings_name(const Target *target) {
    const char *path = target->config.path, *slash = path ? strrchr(path, '/') : NULL;
    return slash ? slash + 1 : path ? path : target->backend->name;
}

Settings target_own_settings(Arena *arena, const Target *target, const Settings *settings) {
    Setting *own = NULL;
    int count = 0;
    for (int i = 0; i < settings->count; i++)
        if (strcmp(settings->items[i].backend, target_settings_name(target)) == 0 &&
            !backend_option(&target->config, settings->items[i].key))
            ARENA_PUSH(arena, own, count, settings->items[i]);
    return (Settings){count, own};
}

bool settings_check_backends(const Settings *settings, Diagnostic *diagnostic) {
    for (int i = 0; i < settings->count; i++) {
        const Setting *setting = &settings->items[i];
        const Backend *backend = find_by_suffix(setting->backend);
        backend = backend ? backend : backend_find(setting->backend, diagnostic);
        if (!backend)
            return diagnose_within(diagnostic, "%s", SETTINGS_KEY);
        if (!backend->search_space)
            return diagnose(diagnostic, "%s: %s takes its options only from -b", SETTINGS_KEY,
                            backend->name);
    }
    return true;
}

bool targets_are_slow(const Targets *targets) {
    for (int i = 0; i < targets->count; i++)
        if (targets->items[i].backend->slow)
            return true;
    return false;
}

bool targets_take_pytorch(const Targets *targets) {
    for (int i = 0; i < targets->count; i++)
        if (!targets->items[i].backend->takes_pytorch)
            return false;
    return true;
}

// NULL for a file of the user's, which may import anything.
static const char *modules_of(const Backend *backend) {
    if (backend == &TRITON_BACKEND || backend == &AOTI_TRITON_BACKEND)
        return "triton, torch, numpy";
    const Outside *outside = outside_find(backend);
    return outside ? outside->environment->modules : NULL;
}

static bool prefer_own_python(Target *target, Diagnostic *diagnostic) {
    const char *modules = modules_of(target->backend);
    bool has_compiler = !modules;
    if (modules && !own_python_check(modules, &has_compiler, diagnostic))
        return false;
    if (has_compiler)
        add_python(target->arena, &target->config, own_python());
    return true;
}

bool target_available(Target *target, Diagnostic *diagnostic) {
    const Backend *backend = target->backend;
    if (own_python() && lacks_python(target) && !prefer_own_python(target, diagnostic))
        return false;
    return !backend->available || backend->available(&target->config, diagnostic);
}

Target target_without_fault(const Target *target) {
    Target sound = *target;
    sound.config.fault = NULL;
    return sound;
}
