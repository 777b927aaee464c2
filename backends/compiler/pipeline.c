// The included compiler from end to end. Start reading here.
#include "backends/compiler/pipeline.h"

#include "backends/compiler/emit_c.h"
#include "backends/compiler/import.h"
#include "backends/compiler/lower.h"
#include "backends/compiler/schedule.h"
#include "backends/compiler/verify.h"

static void enter(const Compilation *unit, const char *phase) {
    if (unit->job)
        unit->job->enter(unit->job, phase);
}

static bool run_extra(Compilation *unit, Stage stage) {
    return !unit->extra || unit->extra->after != stage || unit->extra->run(unit);
}

Shapes *pipeline_shapes(const Compilation *compilation) {
    Shapes *shapes = ARENA_NEW(compilation->arena, Shapes);
    shapes->terms = ARENA_NEW(compilation->arena, Terms);
    shapes->terms->arena = compilation->arena;
    shapes_infer(shapes, compilation->graph);
    return shapes;
}

static bool make_graph(Compilation *unit) {
    enter(unit, "import");
    unit->graph = import_case(unit->arena, unit->subject);
    return run_extra(unit, STAGE_IMPORT) && verify_graph(unit->graph, unit->diagnostic);
}

static bool make_shapes(Compilation *unit) {
    enter(unit, "shapes");
    unit->shapes = pipeline_shapes(unit);
    return run_extra(unit, STAGE_SHAPES) &&
           verify_shapes(unit->graph, unit->shapes, unit->diagnostic);
}

static bool make_loops(Compilation *unit) {
    enter(unit, "lower");
    unit->loops = lower_graph(unit->graph, unit->shapes);
    return run_extra(unit, STAGE_LOWER) && verify_loops(unit->loops, false, unit->diagnostic);
}

static bool make_text(Compilation *unit) {
    enter(unit, "codegen");
    schedule_scalars(unit->loops);
    schedule_releases(unit->loops);
    if (!verify_loops(unit->loops, true, unit->diagnostic))
        return false;
    unit->text = emit_c(unit->loops);
    return true;
}

bool pipeline_run(Compilation *compilation) {
    return make_graph(compilation) && make_shapes(compilation) && make_loops(compilation) &&
           make_text(compilation);
}
