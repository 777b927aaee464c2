// What a case compiles to, for `edgewise show`.
#include "backends/compiler/compiler.h"

#include <string.h>

#include "backends/compiler/dump.h"
#include "backends/faults/passes.h"

const char *compiler_show(Arena *arena, const Case *subject, const char *form, const char *fault,
                          Diagnostic *diagnostic) {
    bool as_c = strcmp(form, "c") == 0;
    if (!as_c && strcmp(form, "ir") != 0) {
        diagnose(diagnostic, "the included compiler has no form '%s'", form);
        return NULL;
    }
    Compilation compilation = {arena, subject, .diagnostic = diagnostic};
    if (!fault_find(fault, &compilation.extra, diagnostic) || !pipeline_run(&compilation))
        return NULL;
    if (as_c)
        return compilation.text;
    Text text = {arena};
    dump_graph(&text, compilation.graph, compilation.shapes);
    dump_loops(&text, compilation.loops);
    return text_string(&text);
}
