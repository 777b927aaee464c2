#include "harness/engines/counters.h"

enum {
    FACETS = EDGE_COUNT + 2, // also: it empties a tensor; and no more than that it is there
    BY_DTYPE = DTYPE_COUNT * FACETS,
    PER_OPERATOR = BY_DTYPE + EDGE_COUNT * (EDGE_COUNT - 1) / 2,
    // There are many composites, and the coverage of their primitives tells the rest.
    OF_COMPOSITES = PRIMITIVE_COUNT * PER_OPERATOR,
    PER_COMPOSITE = FACETS + DTYPE_COUNT,
    ALIVE = OF_COMPOSITES + (MAX_OPS - PRIMITIVE_COUNT) * PER_COMPOSITE,
    // libFuzzer reads whole words.
    COUNTER_COUNT = (ALIVE + 64) / 64 * 64,
};

#define IN_SECTION(name) __attribute__((used, aligned(64), section(name)))

// Each engine finds its own by the section. AFL++ fills a guard with a free place in its map.
static uint8_t libfuzzer_counters[COUNTER_COUNT] IN_SECTION("__libfuzzer_extra_counters");
static uint32_t afl_guards[COUNTER_COUNT] IN_SECTION("__sancov_guards");
extern uint8_t *__afl_area_ptr __attribute__((weak));

static void mark(int counter) {
    ((volatile uint8_t *)libfuzzer_counters)[counter] = 1;
    if (&__afl_area_ptr)
        __afl_area_ptr[((volatile uint32_t *)afl_guards)[counter]] = 1;
}

static void mark_composite(const Use *use) {
    int first = OF_COMPOSITES + ((int)use->op - PRIMITIVE_COUNT) * PER_COMPOSITE;
    mark(first + FACETS + (int)use->dtype);
    for (int edge = 0; edge < EDGE_COUNT; edge++)
        if (use->edges >> edge & 1)
            mark(first + edge);
}

static void mark_use(const Use *use) {
    if (op_is_composite(use->op)) {
        mark_composite(use);
        return;
    }
    int first = (int)use->op * PER_OPERATOR;
    unsigned facets = use->edges | (unsigned)use->empties << EDGE_COUNT | 1U << (EDGE_COUNT + 1);
    for (int facet = 0; facet < FACETS; facet++)
        if (facets >> facet & 1)
            mark(first + (int)use->dtype * FACETS + facet);
    for (int edge = 0, pair = 0; edge < EDGE_COUNT; edge++)
        for (int other = 0; other < edge; other++, pair++)
            if (use->edges >> edge & use->edges >> other & 1)
                mark(first + BY_DTYPE + pair);
}

void counters_mark_case(const Survey *survey) {
    for (int i = 0; i < survey->use_count; i++)
        mark_use(&survey->uses[i]);
}

void counters_mark_alive(void) {
    ((volatile uint8_t *)libfuzzer_counters)[ALIVE] = 1;
}
