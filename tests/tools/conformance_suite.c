// Usage: conformance_suite FOLDER. Writes the programs and inputs of the conformance suite; `make
// conformance` then records their outputs. A cell keeps its case in corpus/conformance, and one
// that has none there gets the plainest generated case that fills it.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "corpus/case/case_file.h"
#include "generators/generate.h"
#include "tests/support/conformance.h"

enum { SEED = 1, CANDIDATES = 6000, FOR_A_COMPOSITE = 200, BEST_ELEMENT_COUNT = 12 };

static GeneratorOptions options_for(OpId op) {
    GeneratorOptions options = {.steps = 1, .pytorch_only = true, .many_composites = true};
    for (OpId other = 0; other < (OpId)op_count(); other++)
        options.skip_op[other] =
            other != op && (OPS[other].group != GROUP_SCALAR ||
                            (other == OP_ITEM && OPS[op].group != GROUP_CREATE));
    return options;
}

static Case candidate(Arena *arena, OpId op, int index) {
    GeneratorOptions options = options_for(op);
    Generated generated;
    Diagnostic diagnostic;
    if (!generate_case(arena, &options, SEED, (uint64_t)index, &generated, &diagnostic))
        bug("%s: %s", OPS[op].name, diagnostic.message);
    return generated.subject;
}

static int count_variables(const Expr *expr) {
    int count = expr && expr->kind == EXPR_VARIABLE;
    for (int i = 0; expr && i < expr->count; i++)
        count += count_variables(expr->children[i]);
    return count;
}

static int64_t dtype_flaws(DType dtype, int column) {
    if (column == EDGE_BOOL)
        return dtype == DTYPE_BOOL ? 0 : 5000;
    return dtype == DTYPE_FLOAT32 ? 0 : dtype == DTYPE_INT32 || dtype == DTYPE_INT64 ? 100 : 300;
}

static int64_t input_flaws(const Input *input, DType first) {
    bool is_mask_or_index = input->dtype == DTYPE_BOOL || input->dtype == DTYPE_INT64;
    return (input->dtype == first ? 0
            : is_mask_or_index    ? 10
                                  : 300) +
           (input->constant || input->rank > 3 ? 60 : 0);
}

// A cell should fail for its own edge alone, in a common dtype, and show a few values.
static int64_t count_flaws(const Case *subject, const Survey *survey, int column) {
    const Program *program = &subject->program;
    unsigned other_edges = survey->edges & ~(1U << column | 1U << EDGE_BOOL);
    DType first = program->input_count ? program->inputs[0].dtype : survey->uses[0].dtype;
    // A composite has few cases, so its dynamic one should have an empty run too.
    if (op_is_composite(survey->uses[0].op) && column == EDGE_DYNAMIC)
        other_edges ^= 1U << EDGE_EMPTY;
    int64_t flaws = 1000 * (int64_t)__builtin_popcount(other_edges) + dtype_flaws(first, column);
    for (int i = 0; i < program->input_count; i++)
        flaws += input_flaws(&program->inputs[i], first);
    const Expr *call = program->statements[0].value;
    int results = call->kind == EXPR_CALL && call->picks ? call->unpacked : 1; // all of a tuple
    flaws += count_variables(call) > program->input_count || program->statement_count != results ||
                     program->output_count != results
                 ? 200
                 : 0;
    flaws += survey->only_empty_outputs && column != EDGE_EMPTY ? 5000 : 0;
    flaws += subject->run_count == 3 || program->input_count == 0 ? 0 : 50;
    const Run *run = &subject->runs[0];
    const Tensor *main_tensor = program->input_count ? run->inputs : run->outputs;
    return flaws + llabs(tensor_count(main_tensor) - BEST_ELEMENT_COUNT);
}

// -1 if no candidate fills the cell.
static int plainest_candidate(OpId op, int column) {
    Arena arena = {0};
    int best = -1;
    int64_t fewest_flaws = INT64_MAX;
    for (int index = 0; index < (op_is_composite(op) && best >= 0 ? FOR_A_COMPOSITE : CANDIDATES);
         index++, arena_reset(&arena)) {
        Case subject = candidate(&arena, op, index);
        Survey survey = survey_case(&arena, &subject);
        if (!conformance_fills(&survey, op, column))
            continue;
        int64_t flaws = count_flaws(&subject, &survey, column);
        if (flaws < fewest_flaws) {
            fewest_flaws = flaws;
            best = index;
        }
    }
    arena_free(&arena);
    return best;
}

static bool find_case(Arena *arena, OpId op, int column, Case *subject, Diagnostic *diagnostic) {
    const char *name = conformance_name(arena, op, column);
    const char *stored = arena_printf(arena, "corpus/conformance/%s", name);
    if (access(stored, F_OK) == 0)
        return case_load(arena, stored, subject, diagnostic);
    int index = plainest_candidate(op, column);
    if (index < 0)
        return diagnose(diagnostic, "no generated case fills %s", name);
    *subject = candidate(arena, op, index);
    return true;
}

static bool write_cell(const char *folder, OpId op, int column) {
    Arena arena = {0};
    const char *path = arena_printf(&arena, "%s/%s", folder, conformance_name(&arena, op, column));
    Case subject = {0};
    Diagnostic diagnostic;
    bool written = find_case(&arena, op, column, &subject, &diagnostic);
    for (int run = 0; written && run < subject.run_count; run++)
        subject.runs[run] = run_without_results(&subject.runs[run]);
    subject.recorded_by = NULL;
    written = written && case_save(&arena, &subject, path, &diagnostic);
    if (!written)
        fprintf(stderr, "%s\n", diagnostic.message);
    arena_free(&arena);
    return written;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("Usage: conformance_suite FOLDER\n", stderr);
        return EXIT_FAILURE;
    }
    bool complete = true;
    for (OpId op = 0; op < (OpId)op_count(); op++)
        for (int column = 0; column < COLUMN_COUNT; column++)
            if (conformance_applies(op, column))
                complete &= write_cell(argv[1], op, column);
    return complete ? EXIT_SUCCESS : EXIT_FAILURE;
}
