// Draws many runs, and keeps the few that show something which the others do not.
#include "generators/runs/fill_runs.h"

#include "corpus/case/name_table.h"
#include "generators/runs/draw_run.h"
#include "oracles/survey.h"

enum { MOST_CANDIDATES = 200, MOST_TRIES = 4000, DEEP_COST = 12, VECTOR_WIDTH = 16 };
// Of the inputs of all tries together, so that a large case does not take minutes.
enum { MOST_ELEMENTS_TRIED = 1 << 21, LEAST_TRIES = 12 };

typedef struct {
    Run run;
    Lines edges;
    int64_t elements;
} Candidate;

typedef struct {
    Arena *arena;
    const Program *program;
    int count;
    Candidate *items;
} Candidates;

static void note_sizes(Arena *arena, const Program *program, const Run *run, Lines *edges) {
    NameTable seen = {arena}, by_size = {arena};
    for (int pass = 0; pass < 2; pass++) { // the static sizes first
        for (int i = 0; i < program->input_count; i++) {
            for (int axis = 0; axis < program->inputs[i].rank; axis++) {
                const char *name = program->inputs[i].dims[axis].name;
                if ((name != NULL) != pass || (name && name_table_get(&seen, name) >= 0))
                    continue;
                int64_t size = run->inputs[i].shape.dims[axis];
                const char *digits = arena_printf(arena, "%lld", (long long)size);
                const char *kind = size < 2                                ? digits
                                   : name_table_get(&by_size, digits) >= 0 ? "another size"
                                   : size > VECTOR_WIDTH && size % 2       ? "a vector and a tail"
                                                                           : NULL;
                name_table_set(&by_size, digits, 0);
                if (name)
                    name_table_set(&seen, name, 0);
                if (name && kind)
                    ARENA_PUSH(arena, edges->lines, edges->count,
                               arena_printf(arena, "%s is %s", name, kind));
            }
        }
    }
}

static void note_masks(Arena *arena, const Program *program, const Run *run, Lines *edges) {
    for (int i = 0; i < program->input_count; i++) {
        const Tensor *mask = &run->inputs[i];
        if (mask->dtype != DTYPE_BOOL || program->inputs[i].constant)
            continue;
        int64_t count = tensor_count(mask), trues = 0;
        for (int64_t at = 0; at < count; at++)
            trues += tensor_int(mask, at);
        if (count > 0 && (trues == 0 || trues == count))
            ARENA_PUSH(arena, edges->lines, edges->count,
                       arena_printf(arena, "input %d is all %d", i, trues > 0));
    }
}

static Lines edges_of(Arena *arena, const Program *program, Run *run) {
    Lines edges = {0};
    note_sizes(arena, program, run, &edges);
    note_masks(arena, program, run, &edges);
    Survey survey = survey_case(arena, &(Case){*program, 1, run});
    for (int i = 0; i < survey.use_count; i++)
        if (survey.uses[i].empties)
            ARENA_PUSH(arena, edges.lines, edges.count, arena_printf(arena, "call %d empties", i));
    if (survey.special_inputs)
        ARENA_PUSH(arena, edges.lines, edges.count, "special values");
    return edges;
}

static Candidate kept(Arena *arena, Arena *scratch, const Program *program, Run *run) {
    Candidate candidate = {{ARENA_ARRAY(arena, Tensor, program->input_count)}};
    for (int i = 0; i < program->input_count; i++) {
        candidate.run.inputs[i] = tensor_copy(arena, &run->inputs[i]);
        candidate.elements += tensor_count(&run->inputs[i]);
    }
    Lines edges = edges_of(scratch, program, run);
    for (int i = 0; i < edges.count; i++)
        ARENA_PUSH(arena, candidate.edges.lines, candidate.edges.count,
                   arena_printf(arena, "%s", edges.lines[i]));
    return candidate;
}

static int most_tries(const Program *program, bool is_deep) {
    double elements = 1;
    for (const Input *input = program->inputs; input < program->inputs + program->input_count;
         input++) {
        double count = 1;
        for (int axis = 0; axis < input->rank; axis++)
            count *= input->dims[axis].name ? VECTOR_WIDTH / 2.0 : (double)input->dims[axis].size;
        elements += count;
    }
    double tries = MOST_ELEMENTS_TRIED / elements / (is_deep ? DEEP_COST * DEEP_COST : 1);
    return tries < LEAST_TRIES ? LEAST_TRIES : tries > MOST_TRIES ? MOST_TRIES : (int)tries;
}

// The first run that is found sets the constants, so until then nothing is dared but now and then.
static void draw_candidates(Candidates *candidates, bool is_deep, Diagnostic *first_refusal) {
    Arena scratch = {0};
    Random random = random_seeded(0, is_deep);
    Builder *builder = ARENA_NEW(candidates->arena, Builder);
    const GeneratorOptions options = {0};
    builder_start(builder, candidates->arena, &random, &options);
    builder->swarm.rough = 0;
    for (int turn = 0, turns = most_tries(candidates->program, is_deep);
         turn < turns && candidates->count < MOST_CANDIDATES; turn++, arena_reset(&scratch)) {
        bool is_plain = candidates->count ? turn % 4 == 0 : turn < turns / 8 || turn % 2 == 0;
        RunRecipe recipe = {builder, candidates->program,
                            .earlier = candidates->count ? &candidates->items[0].run : NULL,
                            is_plain ? 0 : 60, is_deep};
        Run run;
        Diagnostic refusal;
        if (draw_run(&scratch, &recipe, &run, &(RunExpectation){0}, &refusal))
            ARENA_PUSH(candidates->arena, candidates->items, candidates->count,
                       kept(candidates->arena, &scratch, candidates->program, &run));
        else if (turn == 0)
            *first_refusal = refusal;
    }
    arena_free(&scratch);
}

static int count_new(const Candidate *candidate, const NameTable *shown) {
    int count = 0;
    for (int i = 0; i < candidate->edges.count; i++)
        count += name_table_get(shown, candidate->edges.lines[i]) < 0;
    return count;
}

static const Candidate *most_ordinary(const Candidates *candidates) {
    const Candidate *best = candidates->items;
    for (const Candidate *each = best; each < candidates->items + candidates->count; each++)
        if (each->edges.count < best->edges.count)
            best = each;
    return best;
}

// One edge may hide another, so a run gains nothing by more than two. NULL if none shows a new one.
static const Candidate *most_telling(const Candidates *candidates, const NameTable *shown) {
    const Candidate *best = NULL;
    int best_worth = 0;
    for (const Candidate *each = candidates->items; each < candidates->items + candidates->count;
         each++) {
        int fresh = count_new(each, shown);
        int worth = fresh == 0 ? 0 : 100 * (fresh < 2 ? fresh : 2) - each->edges.count;
        if (worth > best_worth ||
            (best && worth == best_worth && each->elements < best->elements)) {
            best = each;
            best_worth = worth;
        }
    }
    return best;
}

bool fill_runs(Arena *arena, Case *subject, Diagnostic *diagnostic) {
    Candidates candidates = {arena, &subject->program};
    Diagnostic refusal;
    draw_candidates(&candidates, false, &refusal);
    if (candidates.count == 0)
        draw_candidates(&candidates, true, &refusal);
    if (candidates.count == 0)
        return diagnose(diagnostic,
                        "no inputs were found that suit the program; mend it, or write one run by "
                        "hand. With ordinary inputs: %s",
                        refusal.message);
    NameTable shown = {arena};
    for (const Candidate *next = most_ordinary(&candidates);
         next && subject->run_count < MOST_GENERATED_RUNS;
         next = most_telling(&candidates, &shown)) {
        ARENA_PUSH(arena, subject->runs, subject->run_count, next->run);
        for (int i = 0; i < next->edges.count; i++)
            name_table_set(&shown, next->edges.lines[i], 0);
    }
    return true;
}
