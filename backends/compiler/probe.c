// The compiler's own later passes, applied to the graph so far: see probe.h.
#include "backends/compiler/probe.h"

#include "backends/compiler/emit_c.h"
#include "backends/compiler/lower.h"
#include "backends/compiler/schedule.h"
#include "backends/cpu/jit.h"

struct Probe {
    const Graph *graph;
    Terms terms;
    Shapes shapes;
    Lowering *lowering; // NULL until something has to be run
    Pool pool;
    Machine machine;
    Probe *next; // for the next run, once that has been asked about
};

Probe *probe_open_run(const Graph *graph, const Run *run) {
    Probe *probe = ARENA_NEW(graph->arena, Probe);
    *probe = (Probe){graph, {graph->arena}, {&probe->terms, run}};
    return probe;
}

Probe *probe_open(const Graph *graph) {
    return probe_open_run(graph, graph->subject->runs);
}

static int64_t run_for(Probe *probe, Term *wanted) {
    bool first = !probe->lowering;
    if (first)
        probe->lowering = lower_open(probe->graph, &probe->shapes);
    Loops *loops = lower_more(probe->lowering);
    loops->results = &(Port){NO_BUFFER, .rank = 1, .sizes = &wanted};
    loops->result_count = 1;
    schedule_scalars(loops);
    loops->results = NULL;
    loops->result_count = 0;
    if (first)
        machine_start(&probe->machine, probe->graph->arena, &probe->pool, loops,
                      probe->shapes.fixed, (Conditions){0});
    Jit jit;
    Diagnostic diagnostic;
    if (!jit_compile(&jit, emit_c(loops), &diagnostic))
        bug("%s", diagnostic.message);
    machine_execute(&probe->machine, jit.entry);
    jit_free(&jit);
    return machine_integer(&probe->machine, wanted);
}

const Shapes *probe_shapes(Probe *probe) {
    shapes_infer(&probe->shapes, probe->graph);
    return &probe->shapes;
}

int64_t probe_term(Probe *probe, Term *term) {
    return term_is_constant(term) ? term->integer : run_for(probe, term);
}

int64_t probe_integer(Probe *probe, const Node *scalar) {
    if (scalar->kind == NODE_LITERAL)
        return scalar->integer;
    return probe_term(probe, shapes_scalar(probe_shapes(probe), scalar));
}

bool probe_every_run(Probe *probe, const Node *scalar, int64_t *value) {
    const Case *subject = probe->graph->subject;
    *value = probe_integer(probe, scalar);
    for (int run = 1; run < subject->run_count; run++) {
        if (!probe->next)
            probe->next = probe_open_run(probe->graph, &subject->runs[run]);
        probe = probe->next;
        if (probe_integer(probe, scalar) != *value)
            return false;
    }
    return true;
}

void probe_close(Probe *probe) {
    for (; probe; probe = probe->next) {
        if (probe->lowering)
            machine_stop(&probe->machine);
        pool_free(&probe->pool);
    }
}
