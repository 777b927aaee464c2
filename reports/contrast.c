#include "reports/contrast.h"

#include <limits.h>

#include "oracles/compare.h"

ContrastSide contrast_side(Arena *arena, const Tensor *tensor, int64_t first) {
    const Shape *shape = &tensor->shape;
    ContrastSide side = {
        arena_printf(arena, "%s%s", dtype_name(tensor->dtype), shape_text(arena, shape)),
        tensor_count(tensor), shape->rank ? shape->dims[shape->rank - 1] : 1};
    for (int64_t at = first; at < side.count && at < first + CONTRAST_ELEMENTS; at++) {
        Text element = {arena};
        tensor_print_element(&element, tensor, at);
        ARENA_PUSH(arena, side.elements.lines, side.elements.count, text_string(&element));
    }
    return side;
}

static Tensor element_of(const Tensor *tensor, int64_t at) {
    return (Tensor){tensor->dtype, {0}, (char *)tensor->data + at * dtype_size(tensor->dtype)};
}

// Puts the element to the comparison as a result of its own, so that one rule says what is wrong.
static bool is_wrong(Arena *arena, const Expected *expected, const Tensor *got, int64_t at) {
    Expected wanted = {element_of(&expected->tensor, at),
                       expected->bounds ? &expected->bounds[at] : NULL};
    Tensor element = element_of(got, at);
    const Case single = {.program = {.output_count = 1}};
    const Expectation expectation = {&(RunExpectation){.outputs = &wanted}};
    return compare_result(arena, &single, &expectation, 0, &(RunResult){1, &element}).verdict !=
           VERDICT_PASS;
}

// Whole rows where they fit, from the first that has a wrong element.
static int64_t first_to_keep(Arena *arena, const Expected *expected, const Tensor *got) {
    int64_t at = 0, row = got->shape.rank ? got->shape.dims[got->shape.rank - 1] : 1;
    while (!is_wrong(arena, expected, got, at))
        at++;
    if (at < CONTRAST_ELEMENTS)
        return 0;
    return row <= CONTRAST_ELEMENTS ? at - at % row : at;
}

const Contrast *contrast_make(Arena *arena, const Case *subject, const Expectation *expectation,
                              int run, const RunResult *result) {
    Difference difference = compare_result(arena, subject, expectation, run, result);
    if (difference.verdict == VERDICT_PASS || result->output_count != subject->program.output_count)
        return NULL;
    const RunExpectation *all = &expectation->runs[run];
    int position = difference.position;
    const Expected *expected = &(difference.in_input ? all->inputs_after : all->outputs)[position];
    const Tensor *got = &(difference.in_input ? result->inputs_after : result->outputs)[position];
    bool by_element = difference.verdict == VERDICT_WRONG_VALUE;

    Contrast *contrast = ARENA_NEW(arena, Contrast);
    contrast->run = run;
    contrast->tensor =
        difference.in_input
            ? arena_printf(arena, "%s afterwards", program_input_name(&subject->program, position))
            : arena_printf(arena, "output %d", position + 1);
    contrast->first = by_element ? first_to_keep(arena, expected, got) : 0;
    contrast->expected = contrast_side(arena, &expected->tensor, contrast->first);
    contrast->got = contrast_side(arena, got, contrast->first);
    for (int i = 0; by_element && i < contrast->got.elements.count; i++)
        contrast->wrong[i] = is_wrong(arena, expected, got, contrast->first + i);
    return contrast;
}

static void write_side(cJSON *object, const ContrastSide *side) {
    document_set_text(object, "type", side->type);
    document_set_count(object, "count", side->count);
    document_set_count(object, "row_length", side->row_length);
    document_set_lines(object, "elements", &side->elements);
}

void contrast_write(cJSON *object, const Contrast *contrast) {
    document_set_count(object, "run", contrast->run + 1);
    document_set_text(object, "tensor", contrast->tensor);
    document_set_count(object, "first", contrast->first);
    write_side(document_section(object, "expected"), &contrast->expected);
    write_side(document_section(object, "got"), &contrast->got);
    int64_t wrong[CONTRAST_ELEMENTS];
    int count = 0;
    for (int i = 0; i < CONTRAST_ELEMENTS; i++)
        if (contrast->wrong[i])
            wrong[count++] = contrast->first + i;
    document_add_counts(object, "wrong", wrong, count);
}

static bool read_side(Arena *arena, const cJSON *contrast, const char *key, ContrastSide *side) {
    const cJSON *object = cJSON_GetObjectItemCaseSensitive(contrast, key);
    *side = (ContrastSide){document_copy_text(arena, object, "type"),
                           document_count(object, "count"), document_count(object, "row_length"),
                           document_lines(arena, object, "elements")};
    return side->type && side->count >= 0 && side->row_length >= 0 &&
           side->elements.count <= CONTRAST_ELEMENTS;
}

const Contrast *contrast_read(Arena *arena, const cJSON *object) {
    int64_t run = document_count(object, "run");
    if (run < 1 || run > INT_MAX)
        return NULL;
    Contrast *contrast = ARENA_NEW(arena, Contrast);
    *contrast = (Contrast){(int)run - 1, document_copy_text(arena, object, "tensor"),
                           document_count(object, "first")};
    for (const cJSON *item = document_first_item(object, "wrong"); item; item = item->next) {
        int64_t at = document_as_count(item) - contrast->first;
        if (at >= 0 && at < CONTRAST_ELEMENTS)
            contrast->wrong[at] = true;
    }
    bool whole = contrast->tensor && contrast->first >= 0 &&
                 read_side(arena, object, "expected", &contrast->expected) &&
                 read_side(arena, object, "got", &contrast->got);
    return whole ? contrast : NULL;
}
