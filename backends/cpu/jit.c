// The included compiler's C text to machine code, by libtcc.
#include "backends/cpu/jit.h"

#include <libtcc.h>
#include <math.h>

// All that the text may call.
static const struct {
    const char *name;
    const void *address;
} SYMBOLS[] = {
    {"allocate", machine_allocate},
    {"embed", machine_embed},
    {"release", machine_release},
    {"fabs", fabs},
    {"floor", floor},
    {"ceil", ceil},
    {"trunc", trunc},
    {"rint", rint},
    {"fmod", fmod},
    {"copysign", copysign},
    {"sqrt", sqrt},
    {"exp", exp},
    {"log", log},
    {"tanh", tanh},
    {"pow", pow},
};

static void keep_first_message(void *context, const char *message) {
    Diagnostic *diagnostic = context;
    if (!diagnostic->message[0])
        diagnose(diagnostic, "libtcc: %s", message);
}

static bool build(Jit *jit, const char *text, Diagnostic *diagnostic) {
    TCCState *state = jit->state;
    tcc_set_error_func(state, diagnostic, keep_first_message);
    tcc_set_options(state, "-nostdlib -nostdinc -Wall -Werror");
    if (tcc_set_output_type(state, TCC_OUTPUT_MEMORY) != 0 || tcc_compile_string(state, text) != 0)
        return false;
    for (int i = 0; i < COUNT_OF(SYMBOLS); i++)
        tcc_add_symbol(state, SYMBOLS[i].name, SYMBOLS[i].address);
    if (tcc_relocate(state, TCC_RELOCATE_AUTO) != 0)
        return false;
    jit->entry = (Entry *)tcc_get_symbol(state, "run");
    return jit->entry != NULL;
}

bool jit_compile(Jit *jit, const char *text, Diagnostic *diagnostic) {
    diagnostic->message[0] = '\0';
    *jit = (Jit){tcc_new()};
    if (jit->state && build(jit, text, diagnostic) && !diagnostic->message[0])
        return true;
    keep_first_message(diagnostic, "the program could not be loaded");
    jit_free(jit);
    return false;
}

void jit_free(Jit *jit) {
    if (jit->state)
        tcc_delete(jit->state);
    *jit = (Jit){0};
}
