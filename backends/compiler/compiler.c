// What a case compiles to, for `edgewise show`.
#include "backends/compiler/compiler.h"

#include <string.h>

#include "backends/compiler/dump.h"
#include "backends/compiler/emit_c.h"
#include "backends/cuda/dialect.h"
#include "backends/faults/passes.h"
#include "backends/opencl/dialect.h"
#include "backends/triton/emit_triton.h"

static const char *print_ir(const Compilation *unit) {
    Text text = {unit->arena};
    dump_graph(&text, unit->graph, unit->shapes);
    dump_loops(&text, unit->loops);
    return text_string(&text);
}

static const char *print_c(const Compilation *unit) {
    return emit_c(unit->loops);
}

static const char *print_opencl(const Compilation *unit) {
    return emit_device(unit->loops, &OPENCL_DIALECT).text;
}

static const char *print_cuda(const Compilation *unit) {
    return emit_device(unit->loops, &CUDA_DIALECT).text;
}

static const char *print_triton(const Compilation *unit) {
    const char *text = emit_triton(unit->loops);
    if (!text)
        diagnose(unit->diagnostic, NO_TRITON_FORM);
    return text;
}

typedef struct {
    const char *name;
    const char *(*print)(const Compilation *unit); // NULL once it has filled the diagnostic
    enum { FOR_ANY, FOR_CPU, FOR_GPU } target;
} Form;

static const Form FORMS[] = {{"ir", print_ir, FOR_ANY},
                             {"c", print_c, FOR_CPU},
                             {"opencl", print_opencl, FOR_GPU},
                             {"cuda", print_cuda, FOR_GPU},
                             {"triton", print_triton, FOR_GPU}};

const char *compiler_show(Arena *arena, const Case *subject, const char *form,
                          const BackendConfig *config, bool on_grid, Diagnostic *diagnostic) {
    const Form *found = FORMS;
    while (found < FORMS + COUNT_OF(FORMS) && strcmp(found->name, form) != 0)
        found++;
    if (found == FORMS + COUNT_OF(FORMS)) {
        diagnose(diagnostic, "the included compiler has no form '%s'", form);
        return NULL;
    }
    Compilation unit = {arena, subject, .diagnostic = diagnostic,
                        .on_grid = found->target == FOR_ANY ? on_grid : found->target == FOR_GPU};
    Faults faults;
    if (!compiler_options_parse(config, &unit.options, diagnostic) ||
        !fault_find(config->fault, &faults, diagnostic))
        return NULL;
    unit.extra = faults.first;
    if (!pipeline_run(&unit))
        return NULL;
    if (unit.options.dumped && !unit.dumps.length) {
        diagnose(diagnostic, "no pass that `dump` names has run");
        return NULL;
    }
    return unit.options.dumped ? text_string(&unit.dumps) : found->print(&unit);
}
