// The byte-level targets for the case file and the language.
#include <string.h>

#include "corpus/case/case_file.h"
#include "corpus/case/printer.h"
#include "harness/engines/parsers.h"
#include "oracles/compare.h"

// `torch.zeros(100000000)` is valid, and would only use up the time.
enum { MOST_ELEMENTS = 1 << 10, MOST_INPUT_ELEMENTS = 1 << 8, MOST_RUNS = 16, DYNAMIC_SIZE = 2 };

static bool refused(const Diagnostic *diagnostic) {
    if (!diagnostic->message[0])
        bug("input was refused without a reason");
    return false;
}

static void evaluate(Arena *arena, const Case *subject) {
    Expectation expectation;
    Diagnostic diagnostic = {0};
    if (subject->run_count > MOST_RUNS)
        return;
    if (!reference_expect_within(arena, subject, MOST_ELEMENTS, &expectation, &diagnostic)) {
        refused(&diagnostic);
        return;
    }
    for (int run = 0; run < subject->run_count; run++) {
        if (expectation.runs[run].inconclusive)
            continue;
        compare_stored(arena, subject, &expectation, run);
        Case bare = {subject->program, 1, &(Run){subject->runs[run].inputs}};
        RunResult own = expectation_result(arena, subject, &expectation.runs[run]);
        Difference difference =
            compare_result(arena, &bare, &(Expectation){&expectation.runs[run]}, 0, &own);
        if (difference.verdict != VERDICT_PASS)
            bug("the reference refuses its own result: %s", difference.message);
    }
}

static void check_rewriting(Arena *arena, const Case *subject) {
    const char *written = case_encode(arena, subject);
    Case again;
    Diagnostic diagnostic;
    if (!case_decode(arena, written, strlen(written), &again, &diagnostic))
        bug("a written case cannot be read: %s", diagnostic.message);
    if (!program_equal(&subject->program, &again.program) ||
        strcmp(written, case_encode(arena, &again)) != 0)
        bug("a case changed on being written and read:\n%s", written);
}

bool parsers_try_case_file(const void *bytes, size_t length) {
    Arena arena = {0};
    Case subject;
    Diagnostic diagnostic = {0};
    bool accepted =
        case_decode(&arena, bytes, length, &subject, &diagnostic) || refused(&diagnostic);
    if (accepted) {
        check_rewriting(&arena, &subject);
        evaluate(&arena, &subject);
    }
    arena_free(&arena);
    return accepted;
}

static Source split_source(Arena *arena, char *text) {
    Source source = {0};
    Lines *part = &source.inputs;
    for (char *line; (line = strsep(&text, "\n"));) {
        if (!*line && part == &source.inputs)
            part = &source.program;
        else
            ARENA_PUSH(arena, part->lines, part->count, line);
    }
    return source;
}

static void check_printing(Arena *arena, const Program *program) {
    Source printed = program_print(arena, program);
    Program again;
    Diagnostic diagnostic;
    if (!program_parse(arena, &printed, &again, &diagnostic))
        bug("a printed program does not parse: %s", diagnostic.message);
    if (!program_equal(program, &again))
        bug("a program changed on being printed and parsed:\n%s",
            parsers_language_seed(arena, program).bytes);
}

static bool make_up_input(Arena *arena, const Input *input, Tensor *tensor) {
    Shape shape = {input->rank};
    for (int axis = 0; axis < input->rank; axis++)
        shape.dims[axis] = input->dims[axis].name ? DYNAMIC_SIZE : input->dims[axis].size;
    if (shape_count(&shape) > MOST_INPUT_ELEMENTS)
        return false;
    *tensor = tensor_new(arena, input->dtype, &shape);
    for (int64_t at = 0; at < tensor_count(tensor); at++) {
        if (dtype_is_float(input->dtype))
            tensor_set_float(tensor, at, (double)at - 1.5);
        else
            tensor_set_int(tensor, at, (at + 1) % 2);
    }
    return true;
}

static void evaluate_on_made_up_inputs(Arena *arena, const Program *program) {
    Run run = {ARENA_ARRAY(arena, Tensor, program->input_count)};
    for (int i = 0; i < program->input_count; i++)
        if (!make_up_input(arena, &program->inputs[i], &run.inputs[i]))
            return;
    evaluate(arena, &(Case){*program, 1, &run});
}

bool parsers_try_language(const void *bytes, size_t length) {
    Arena arena = {0};
    Source source = split_source(&arena, arena_string(&arena, bytes, length));
    Program program;
    Diagnostic diagnostic = {0};
    bool accepted = program_parse(&arena, &source, &program, &diagnostic) || refused(&diagnostic);
    if (accepted) {
        Program renamed = program_renamed(&arena, &program);
        check_printing(&arena, &program);
        check_printing(&arena, &renamed);
        evaluate_on_made_up_inputs(&arena, &program);
    }
    arena_free(&arena);
    return accepted;
}

Text parsers_language_seed(Arena *arena, const Program *program) {
    Source source = program_print(arena, program);
    Text seed = {arena};
    for (int i = 0; i < source.inputs.count; i++)
        text_printf(&seed, "%s\n", source.inputs.lines[i]);
    for (int i = 0; i < source.program.count; i++)
        text_printf(&seed, "\n%s", source.program.lines[i]);
    return seed;
}
