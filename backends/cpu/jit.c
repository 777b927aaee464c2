// The included compiler's C text to machine code, by libtcc.
#include "backends/cpu/jit.h"

#include <libtcc.h>
#include <stdio.h>
#include <string.h>

#include "backends/compiler/c_math.h"

static void keep_first_message(void *context, const char *message) {
    Diagnostic *diagnostic = context;
    if (!diagnostic->message[0])
        diagnose(diagnostic, "libtcc: %s", message);
}

// Each symbol costs libtcc time, so it gets only those that the text declares.
static void add_declared(TCCState *state, const char *text) {
    for (const char *at = text; (at = strstr(at, "extern ")); at++) {
        const char *type = at + strlen("extern "), *name = type + strcspn(type, " ");
        name += *name == ' ';
        size_t length = strcspn(name, "(");
        const void *address = c_math_address(name, length);
        char whole[32];
        if (!address)
            continue;
        snprintf(whole, sizeof whole, "%.*s", (int)length, name);
        tcc_add_symbol(state, whole, address);
    }
}

static bool build(Jit *jit, const char *const *texts, int count, Diagnostic *diagnostic) {
    TCCState *state = jit->state;
    tcc_set_error_func(state, diagnostic, keep_first_message);
    tcc_set_options(state, "-nostdlib -nostdinc -Wall -Werror");
    if (tcc_set_output_type(state, TCC_OUTPUT_MEMORY) != 0)
        return false;
    for (int i = 0; i < count; i++)
        if (tcc_compile_string(state, texts[i]) != 0)
            return false;
    for (int i = 0; i < count; i++)
        add_declared(state, texts[i]);
    if (tcc_relocate(state, TCC_RELOCATE_AUTO) != 0)
        return false;
    jit->entry = (Entry *)jit_symbol(jit, "run0");
    return jit->entry != NULL;
}

bool jit_link(Jit *jit, const char *const *texts, int count, Diagnostic *diagnostic) {
    diagnostic->message[0] = '\0';
    *jit = (Jit){tcc_new()};
    if (jit->state && build(jit, texts, count, diagnostic) && !diagnostic->message[0])
        return true;
    keep_first_message(diagnostic, "the program could not be loaded");
    jit_free(jit);
    return false;
}

bool jit_compile(Jit *jit, const char *text, Diagnostic *diagnostic) {
    return jit_link(jit, &text, 1, diagnostic);
}

void *jit_symbol(const Jit *jit, const char *name) {
    return tcc_get_symbol(jit->state, name);
}

void jit_free(Jit *jit) {
    if (jit->state)
        tcc_delete(jit->state);
    *jit = (Jit){0};
}
