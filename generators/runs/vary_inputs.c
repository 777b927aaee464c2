// Nothing knows which sizes a program ties together, or which integers are positions. So this
// guesses, asks the reference, and dares less after each refusal.
#include "generators/runs/vary_inputs.h"

#include <string.h>

#include "generators/generate/inputs.h"
#include "generators/runs/draw_run.h"

// The last try of each kind changes nothing, and so cannot fail.
enum { TRIES_PER_CASE = 8, TRIES_PER_RUN = 8, MOST_DARING = 70 };

typedef struct {
    int input, axis;
} Place;

static Dim *dim_at(const Program *program, Place place) {
    return &program->inputs[place.input].dims[place.axis];
}

static int list_static_axes(Arena *arena, const Program *program, Place **places) {
    int count = 0;
    *places = NULL;
    for (int i = 0; i < program->input_count; i++)
        for (int axis = 0; axis < program->inputs[i].rank; axis++)
            if (!program->inputs[i].dims[axis].name)
                ARENA_PUSH(arena, *places, count, (Place){i, axis});
    return count;
}

static bool has_name(const Program *program, const char *name) {
    for (int i = 0; i < program->variable_count; i++)
        if (program->names[i] && strcmp(program->names[i], name) == 0)
            return true;
    for (int i = 0; i < program->input_count; i++)
        for (const Dim *dim = program->inputs[i].dims;
             dim < program->inputs[i].dims + program->inputs[i].rank; dim++)
            if (dim->name && strcmp(dim->name, name) == 0)
                return true;
    return false;
}

static const char *unused_name(Arena *arena, const Program *program) {
    for (int number = 0;; number++) {
        const char *name = arena_printf(arena, "n%d", number);
        if (!has_name(program, name))
            return name;
    }
}

// Static axes of one size most likely have to agree, so they mostly change together.
static void change_static_size(Builder *builder, Program *program) {
    Arena *arena = builder->arena;
    Place *places;
    int count = list_static_axes(arena, program, &places);
    if (count == 0)
        return;
    int64_t *sizes = ARENA_ARRAY(arena, int64_t, count);
    for (int i = 0; i < count; i++)
        sizes[i] = dim_at(program, places[i])->size;
    int chosen = below(builder, count);
    bool alone = chance(builder, 25), is_dynamic = chance(builder, 65);
    bool *changes = ARENA_ARRAY(arena, bool, count);
    for (int i = 0; i < count; i++) {
        changes[i] = alone ? i == chosen : sizes[i] == sizes[chosen];
        is_dynamic &= !changes[i] || !program->inputs[places[i].input].constant;
    }
    Dim dim = is_dynamic
                  ? (Dim){unused_name(arena, program)}
                  : (Dim){.size = draw_edge_size(builder->random, sizes[chosen], sizes, count)};
    for (int i = 0; i < count; i++)
        if (changes[i])
            *dim_at(program, places[i]) = dim;
}

static Program redeclared(Builder *builder, const Program *parent, int daring) {
    Program program = *parent;
    program.inputs =
        arena_copy(builder->arena, parent->inputs, (size_t)parent->input_count * sizeof(Input));
    for (int left = 3; left > 0; left--)
        if (chance(builder, daring))
            change_static_size(builder, &program);
    bool has_layouts = chance(builder, daring / 2);
    for (Input *input = program.inputs; input < program.inputs + program.input_count; input++)
        if (has_layouts && chance(builder, 60))
            input->layout = input->rank == 0 || (input->layout && chance(builder, 40))
                                ? NULL
                                : draw_layout(builder, input->rank);
    return program;
}

static int daring_at(int most, int turn, int turns) {
    return most * (turns - 1 - turn) / (turns - 1);
}

static const Run *draw_model(Builder *builder, const Generated *parent) {
    int run = below(builder, parent->subject.run_count);
    for (int left = parent->subject.run_count;
         left > 0 && parent->expectation.runs[run].inconclusive; left--)
        run = (run + 1) % parent->subject.run_count;
    return &parent->subject.runs[run];
}

static bool add_run(Builder *builder, const Generated *parent, int daring, Generated *varied,
                    Diagnostic *diagnostic) {
    Case *subject = &varied->subject;
    int run = subject->run_count;
    RunRecipe recipe = {
        builder, &subject->program, draw_model(builder, parent), run ? subject->runs : NULL,
        .is_deep = expectation_is_estimated(&parent->subject, &parent->expectation)};
    for (int turn = 0; turn < TRIES_PER_RUN; turn++) {
        recipe.daring = daring_at(daring, turn, TRIES_PER_RUN);
        if (draw_run(builder->arena, &recipe, &subject->runs[run], &varied->expectation.runs[run],
                     diagnostic)) {
            run_store_expected(builder->arena, subject, subject->run_count++,
                               &varied->expectation.runs[run]);
            return true;
        }
    }
    return false;
}

bool vary_inputs(Arena *arena, Random *random, const Generated *parent, int runs, Generated *varied,
                 Diagnostic *diagnostic) {
    const GeneratorOptions options = {.runs = runs};
    const Case *old = &parent->subject;
    Builder *builder = ARENA_NEW(arena, Builder);
    builder_start(builder, arena, random, &options);
    runs = old->program.input_count == 0 ? 1 : runs ? runs : 2 + below(builder, 5);
    Diagnostic refusal;
    for (int turn = 0; turn < TRIES_PER_CASE; turn++) {
        int daring = daring_at(MOST_DARING, turn, TRIES_PER_CASE);
        *varied = (Generated){{redeclared(builder, &old->program, daring), 0,
                               ARENA_ARRAY(arena, Run, runs), .settings = old->settings},
                              {ARENA_ARRAY(arena, RunExpectation, runs)}};
        // Constants are drawn with the first run, and others must then fit them.
        int daring_of_runs = turn == TRIES_PER_CASE - 1 ? 0 : MOST_DARING;
        while (varied->subject.run_count < runs &&
               add_run(builder, parent, daring_of_runs, varied, &refusal))
            continue;
        if (varied->subject.run_count == runs)
            return true;
    }
    return diagnose(diagnostic, "the inputs of the case cannot be varied: %s", refusal.message);
}
