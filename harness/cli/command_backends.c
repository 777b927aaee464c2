// `backends`, `faults` and `setup`.
#include "backends/external/own_python.h"
#include "backends/faults/faults.h"
#include "harness/cli/command.h"
#include "harness/support/relay.h"

// Makes the document an array. With --json, the list for people would only repeat it.
static bool begin_list(Invocation *invocation) {
    cJSON_Delete(invocation->document);
    invocation->document = cJSON_CreateArray();
    return !invocation->arguments.values[FLAG_JSON];
}

// Where a backend runs unless --python is given.
typedef struct {
    const char *obstacle; // NULL if it can run
    const char *python;   // NULL if it needs none, or has none
    bool is_own;          // that is the user's, and not the one from `setup`
} Placement;

static Placement place(Arena *arena, const Backend *backend) {
    Target target = {backend, .arena = arena};
    Diagnostic cause;
    if (!target_available(&target, &cause))
        return (Placement){arena_printf(arena, "%s", cause.message)};
    const char *own = backend_option(&target.config, "python");
    return own ? (Placement){.python = own, .is_own = true}
               : (Placement){.python = backend->python ? backend->python(arena) : NULL};
}

static void show_backend(FILE *out, const Backend *backend, const Placement *placement) {
    const char *obstacle = placement->obstacle;
    console_print(out, "%-14s", backend->name);
    console_styled(out, obstacle ? STYLE_NOTICE : STYLE_GOOD, "%-13s",
                   obstacle ? "unavailable" : "available");
    console_print(out, "%s (timeout %g s", backend->summary, backend->timeout_seconds);
    for (const char *const *key = backend->option_keys; key && *key; key++)
        console_print(out, "%s%s", key == backend->option_keys ? "; options: " : ", ", *key);
    console_print(out, ")\n");
    if (obstacle)
        console_block(out, obstacle);
    if (placement->python)
        console_print(out, "    runs in %s, with %s\n", placement->python,
                      placement->is_own ? "the release that you installed"
                                        : "the release from `edgewise setup`");
}

int command_backends(Invocation *invocation) {
    bool for_people = begin_list(invocation);
    for (int i = 0; i < backend_count(); i++) {
        const Backend *backend = backend_at(i);
        if (backend->suffix)
            continue;
        Placement placement = place(invocation->arena, backend);
        cJSON *entry = document_append(invocation->document);
        document_set_text(entry, "name", backend->name);
        document_set_flag(entry, "available", !placement.obstacle);
        document_set_text(entry, "reason", placement.obstacle);
        document_set_text(entry, "python", placement.python);
        if (placement.python)
            document_set_text(entry, "environment", placement.is_own ? "own" : "setup");
        document_set_text(entry, "summary", backend->summary);
        document_set_seconds(entry, "timeout", backend->timeout_seconds);
        if (for_people)
            show_backend(invocation->out, backend, &placement);
    }
    for (int i = 0; for_people && i < backend_count(); i++)
        if (backend_at(i)->suffix)
            console_print(invocation->out, "PATH%-23s%s\n", backend_at(i)->suffix,
                          backend_at(i)->summary);
    return EXIT_CLEAN;
}

int command_faults(Invocation *invocation) {
    bool for_people = begin_list(invocation);
    for (int i = 0; i < fault_count(); i++) {
        const FaultInfo *fault = fault_info(i);
        cJSON *entry = document_append(invocation->document);
        document_set_text(entry, "name", fault->name);
        document_set_text(entry, "backend", fault->backend);
        document_set_text(entry, "stage", fault->stage);
        document_set_text(entry, "summary", fault->summary);
        if (for_people)
            console_print(invocation->out, "%-28s %-9s %s\n", fault->name, fault->stage,
                          fault->summary);
    }
    return EXIT_CLEAN;
}

static bool set_up(Invocation *invocation, const Backend *backend) {
    Diagnostic cause;
    fflush(invocation->out);
    if (backend->setup && !relay_errors_of(backend->setup, &cause))
        return diagnose(&invocation->trouble, "cannot set up %s: %s", backend->name, cause.message);
    Placement placement = place(invocation->arena, backend);
    if (placement.obstacle)
        return diagnose(&invocation->trouble, "cannot set up %s: %s", backend->name,
                        placement.obstacle);
    console_print(invocation->out, "%s is ready%s\n", backend->name,
                  backend->setup ? "" : "; it needs nothing installed");
    if (placement.is_own)
        console_print(invocation->out,
                      "    %s has its own, which is used unless %s is set and empty\n",
                      placement.python, OWN_PYTHON_VARIABLE);
    return true;
}

int command_setup(Invocation *invocation) {
    const Lines *names = &invocation->arguments.operands;
    // A misspelt name should not come to light after another's long download.
    const Backend **backends = ARENA_ARRAY(invocation->arena, const Backend *, names->count);
    for (int i = 0; i < names->count; i++) {
        backends[i] = backend_find(names->lines[i], &invocation->trouble);
        if (!backends[i])
            return EXIT_TROUBLE;
    }
    cJSON *ready = cJSON_AddArrayToObject(invocation->document, "ready");
    for (int i = 0; i < names->count; i++) {
        if (!set_up(invocation, backends[i]))
            return EXIT_TROUBLE;
        document_append_text(ready, backends[i]->name);
    }
    return EXIT_CLEAN;
}
