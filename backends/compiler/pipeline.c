// The included compiler from a case to the loop IR. Start reading at PASSES.
#include "backends/compiler/pipeline.h"

#include "backends/compiler/block.h"
#include "backends/compiler/dump.h"
#include "backends/compiler/fuse.h"
#include "backends/compiler/grid.h"
#include "backends/compiler/import.h"
#include "backends/compiler/lower.h"
#include "backends/compiler/memory.h"
#include "backends/compiler/schedule.h"
#include "backends/compiler/verify.h"

Shapes *pipeline_shapes(const Compilation *compilation) {
    Shapes *shapes = ARENA_NEW(compilation->arena, Shapes);
    shapes->terms = ARENA_NEW(compilation->arena, Terms);
    shapes->terms->arena = compilation->arena;
    shapes_infer(shapes, compilation->graph);
    return shapes;
}

static void import(Compilation *unit) {
    unit->graph = import_case(unit->arena, unit->subject);
}

static void infer_shapes(Compilation *unit) {
    unit->shapes = pipeline_shapes(unit);
}

static void simplify(Compilation *unit) {
    simplify_graph(&unit->graph, &unit->shapes, unit->options.disabled_rules, unit->rule_hits);
}

static void lower(Compilation *unit) {
    unit->loops = lower_graph(unit->graph, unit->shapes, unit->on_grid);
}

static void fuse(Compilation *unit) {
    fuse_loops(unit->loops);
}

static void plan_memory(Compilation *unit) {
    memory_plan(unit->loops);
}

static void block(Compilation *unit) {
    block_loops(unit->loops, unit->on_grid);
}

static void lay_out_grid(Compilation *unit) {
    grid_lay_out(unit->loops);
}

static void schedule(Compilation *unit) {
    schedule_scalars(unit->loops);
    schedule_releases(unit->loops);
}

static const struct {
    void (*run)(Compilation *unit);
    const char *phase;
} PASSES[STAGE_COUNT] = {
    [STAGE_IMPORT] = {import, "import"},
    [STAGE_SHAPES] = {infer_shapes, "shapes"},
    [STAGE_SIMPLIFY] = {simplify, "simplify"},
    [STAGE_LOWER] = {lower, "lower"},
    [STAGE_FUSE] = {fuse, "fuse"},
    [STAGE_MEMORY] = {plan_memory, "memory"},
    [STAGE_BLOCK] = {block, "block"},
    [STAGE_GRID] = {lay_out_grid, "grid"},
    [STAGE_SCHEDULE] = {schedule, "codegen"},
};

static bool verify(const Compilation *unit, Stage stage) {
    if (unit->loops)
        return verify_loops(unit->loops, stage == STAGE_SCHEDULE, unit->diagnostic);
    return verify_graph(unit->graph, unit->diagnostic) &&
           (stage == STAGE_IMPORT || verify_shapes(unit->graph, unit->shapes, unit->diagnostic));
}

static void dump(Compilation *unit, Stage stage) {
    text_printf(&unit->dumps, "after %s: ", STAGE_NAMES[stage]);
    if (unit->loops)
        dump_loops(&unit->dumps, unit->loops);
    else
        dump_graph(&unit->dumps, unit->graph, unit->shapes ? unit->shapes : pipeline_shapes(unit));
}

static bool run_extra(Compilation *unit, Stage stage, bool first) {
    for (const ExtraPass *extra = unit->extra; extra; extra = extra->next)
        if (extra->stage == stage && extra->first == first && !extra->run(unit))
            return false;
    return true;
}

static bool run_stage(Compilation *unit, Stage stage) {
    if (unit->job)
        unit->job->enter(unit->job, PASSES[stage].phase);
    if (!run_extra(unit, stage, true))
        return false;
    PASSES[stage].run(unit);
    if (unit->graph->unsupported)
        return diagnose(unit->diagnostic, "%s", unit->graph->unsupported);
    if (!run_extra(unit, stage, false) || !verify(unit, stage))
        return false;
    if (stages_have(unit->options.dumped, stage))
        dump(unit, stage);
    return true;
}

bool pipeline_run(Compilation *compilation) {
    Stages skipped = compilation->options.disabled | (Stages)!compilation->on_grid << STAGE_GRID;
    compilation->dumps = (Text){compilation->arena};
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        if (!stages_have(skipped, stage) && !run_stage(compilation, (Stage)stage))
            return false;
    return true;
}
