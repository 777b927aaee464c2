// `backends`, `faults` and `setup`.
#include "backends/faults/faults.h"
#include "harness/cli/command.h"
#include "harness/support/relay.h"

// Makes the document an array. With --json, the list for people would only repeat it.
static bool begin_list(Invocation *invocation) {
    cJSON_Delete(invocation->document);
    invocation->document = cJSON_CreateArray();
    return !invocation->arguments.values[FLAG_JSON];
}

static void show_backend(FILE *out, const Backend *backend, const char *obstacle) {
    console_print(out, "%-14s", backend->name);
    console_styled(out, obstacle ? STYLE_NOTICE : STYLE_GOOD, "%-13s",
                   obstacle ? "unavailable" : "available");
    console_print(out, "%s (timeout %g s", backend->summary, backend->timeout_seconds);
    for (const char *const *key = backend->option_keys; key && *key; key++)
        console_print(out, "%s%s", key == backend->option_keys ? "; options: " : ", ", *key);
    console_print(out, ")\n");
    if (obstacle)
        console_block(out, obstacle);
}

int command_backends(Invocation *invocation) {
    bool for_people = begin_list(invocation);
    for (int i = 0; i < backend_count(); i++) {
        const Backend *backend = backend_at(i);
        if (backend->suffix)
            continue;
        Diagnostic cause;
        const char *obstacle = target_available(&(Target){backend}, &cause) ? NULL : cause.message;
        cJSON *entry = document_append(invocation->document);
        document_set_text(entry, "name", backend->name);
        document_set_flag(entry, "available", !obstacle);
        document_set_text(entry, "reason", obstacle);
        document_set_text(entry, "python",
                          backend->python ? backend->python(invocation->arena) : NULL);
        document_set_text(entry, "summary", backend->summary);
        document_set_seconds(entry, "timeout", backend->timeout_seconds);
        if (for_people)
            show_backend(invocation->out, backend, obstacle);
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
    if ((backend->setup && !relay_errors_of(backend->setup, &cause)) ||
        !target_available(&(Target){backend}, &cause))
        return diagnose(&invocation->trouble, "cannot set up %s: %s", backend->name, cause.message);
    console_print(invocation->out, "%s is ready%s\n", backend->name,
                  backend->setup ? "" : "; it needs nothing installed");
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
