#include "reports/title.h"

#include <string.h>
#include <strings.h>

#include "oracles/survey.h"

enum { MOST_OPERATORS = 3, LONGEST_MESSAGE = 100 };

// How much an operator's name says about a bug.
enum { MOVES_DATA, IS_COMMON, IS_TELLING, IS_BLAMED };

static const char *const SYMPTOMS[VERDICT_COUNT][2] = {
    [VERDICT_PASS] = {"gives the right results", "give the right results"},
    [VERDICT_WRONG_VALUE] = {"returns wrong values", "return wrong values"},
    [VERDICT_WRONG_SHAPE] = {"returns the wrong shape", "return the wrong shape"},
    [VERDICT_WRONG_DTYPE] = {"returns the wrong dtype", "return the wrong dtype"},
    [VERDICT_CRASH] = {"crashes", "crash"},
    [VERDICT_ERROR] = {"fails", "fail"},
    [VERDICT_TIMEOUT] = {"hangs", "hang"},
};

// The last is the edge that traits.c adds.
static const char *const EDGES[EDGE_COUNT + 1] = {
    [EDGE_EMPTY] = "an empty tensor",    [EDGE_BOOL] = "bool",
    [EDGE_DYNAMIC] = "dynamic shapes",   [EDGE_STRIDED] = "a non-contiguous input",
    [EDGE_SPECIAL] = "NaN, inf or -0.0", [EDGE_MASK] = "a boolean mask",
    [EDGE_COUNT] = "aliased inputs",
};

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

static int weight_of(const char *name, const char *culprit) {
    static const char *const MOVING[] = {
        "clone", "contiguous", "getitem",   "permute", "reshape",        "squeeze", "t",
        "to",    "transpose",  "unsqueeze", "view",    "requires_grad_", NULL};
    static const char *const COMMON[] = {"add", "div", "mul", "neg", "sub", NULL};
    if (culprit && strlen(name) > 2 && strcasestr(culprit, name))
        return IS_BLAMED;
    return is_among(name, MOVING) ? MOVES_DATA : is_among(name, COMMON) ? IS_COMMON : IS_TELLING;
}

static const char *spoken(const char *name) {
    return strcmp(name, "getitem") == 0   ? "indexing"
           : strcmp(name, "setitem") == 0 ? "index assignment"
                                          : name;
}

static bool precedes(const char *one, const char *other, const char *culprit) {
    int lead = weight_of(one, culprit) - weight_of(other, culprit);
    return lead ? lead > 0 : strcmp(one, other) < 0;
}

// The few that say most. The overloads of an operator share its name.
static Lines operators_of(Arena *arena, const Traits *traits, const char *culprit) {
    Lines names = {0};
    for (const char *last = NULL; names.count < MOST_OPERATORS;) {
        const char *next = NULL;
        for (int op = 0; op < op_count(); op++)
            if (traits->ops[op] && (!last || precedes(last, OPS[op].name, culprit)) &&
                (!next || precedes(OPS[op].name, next, culprit)))
                next = OPS[op].name;
        if (!next)
            break;
        ARENA_PUSH(arena, names.lines, names.count, spoken(next));
        last = next;
    }
    return names;
}

static Lines needs_of(Arena *arena, const Traits *traits) {
    Lines needs = {0};
    if (traits->needs_dtype)
        ARENA_PUSH(arena, needs.lines, needs.count, dtype_name(traits->dtype));
    for (int edge = 0; edge <= EDGE_COUNT; edge++) {
        bool is_implied = edge == EDGE_BOOL && traits->edges & 1U << EDGE_MASK;
        bool is_integer = edge == EDGE_SPECIAL && !dtype_is_float(traits->dtype);
        if (traits->edges & 1U << edge && EDGES[edge] && !is_implied)
            ARENA_PUSH(arena, needs.lines, needs.count,
                       is_integer ? "extreme values" : EDGES[edge]);
    }
    return needs;
}

static void add_list(Text *title, const char *before, const Lines *items) {
    for (int i = 0; i < items->count; i++)
        text_printf(title, "%s%s",
                    !i                     ? before
                    : i < items->count - 1 ? ", "
                                           : " and ",
                    items->lines[i]);
}

// Its first line, cut before the place where it was raised, between words or between characters.
static void add_message(Text *title, const char *message) {
    message += strspn(message, " \t\r\n");
    size_t whole = strcspn(message, "\r\n"), length = whole;
    if (whole > LONGEST_MESSAGE) {
        const char *space = memrchr(message + LONGEST_MESSAGE / 2, ' ', LONGEST_MESSAGE / 2);
        const char *place = memmem(message, LONGEST_MESSAGE, " (in ", strlen(" (in "));
        space = place ? place : space;
        length = space ? (size_t)(space - message) : LONGEST_MESSAGE;
        while (length > 0 && (message[length] & 0xC0) == 0x80)
            length--;
    }
    if (length)
        text_printf(title, ": %.*s%s", (int)length, message, length < whole ? " ..." : "");
}

const char *title_make(Arena *arena, const Outcome *outcome, const Traits *traits,
                       const char *settings) {
    Text title = {arena};
    Lines operators = traits ? operators_of(arena, traits, outcome->culprit) : (Lines){0};
    if (outcome->layer && strcmp(outcome->layer, LAYER_UNOPTIMIZED) != 0)
        text_printf(&title, "[%s] ", outcome->layer);
    add_list(&title, "", &operators);
    if (!operators.count)
        text_add(&title, traits ? "a program without operators" : "a program that is not reduced");
    const char *symptom = SYMPTOMS[outcome->verdict][operators.count > 1];
    text_printf(&title, " %s", symptom ? symptom : verdict_name(outcome->verdict));
    if (outcome->phase && !verdict_is_wrong_result(outcome->verdict))
        text_printf(&title, " in %s", outcome->phase);
    if (traits) {
        Lines needs = needs_of(arena, traits);
        add_list(&title, " on ", &needs);
        text_printf(&title, "%s%s", *settings ? ", with " : "", settings);
    }
    if (outcome->culprit)
        text_printf(&title, " (fault in %s)", outcome->culprit);
    if (outcome->message &&
        (outcome->verdict == VERDICT_ERROR || outcome->verdict == VERDICT_CRASH))
        add_message(&title, outcome->message);
    return text_string(&title);
}

const char *title_before_reduction(Arena *arena, const Outcome *outcome, const Case *subject) {
    Traits operators = traits_present(arena, subject);
    operators.edges = 0; // nothing has shown yet which of them the bug needs
    operators.needs_dtype = false;
    bool is_short = program_operator_count(&subject->program) <= MOST_OPERATORS;
    return title_make(arena, outcome, is_short ? &operators : NULL, "");
}
