// The table of the simplifier's rules, and the loop that tries them. The rules are in simplify/.
#include "backends/compiler/simplify.h"

#include <string.h>

#include "backends/compiler/simplify/simplifier.h"

#define ON(kind) ((uint64_t)1 << NODE_##kind)

// The nodes whose every element is one of their first argument's.
#define MOVES                                                                                      \
    (ON(RESHAPE) | ON(SQUEEZE) | ON(UNSQUEEZE) | ON(PERMUTE) | ON(EXPAND) | ON(SLICE) |            \
     ON(SELECT) | ON(FLIP) | ON(ROLL) | ON(REPEAT) | ON(INDEX) | ON(GATHER))

enum { RULE_CSE, RULE_DEAD_CODE, FIRST_LOCAL_RULE };

static const struct {
    const char *name;
    uint64_t kinds;
    SimplifyRule *apply;
} RULES[] = {
    [RULE_CSE] = {"cse"},
    [RULE_DEAD_CODE] = {"dead-code"},

    {"fold-scalar", ON(SIZE) | ON(SCALAR), fold_scalar},
    {"fold-item", ON(ITEM), fold_item},

    // A mask's kind tells its user how many axes it spans, so it stays.
    {"empty-result", ~(ON(FULL) | ON(MASK) | ON(LITERAL)), empty_result},
    {"empty-reduction", ON(REDUCE) | ON(MATMUL), empty_reduction},
    {"empty-write", ON(SLICE_SCATTER) | ON(INDEX_PUT) | ON(SCATTER), empty_write},
    {"empty-part", ON(CAT), empty_part},

    {"same-cast", ON(MAP), same_cast},
    {"cast-of-cast", ON(MAP), cast_of_cast},
    {"bitcast-of-bitcast", ON(BITCAST), bitcast_of_bitcast},

    {"fold-map", ON(MAP), fold_map},
    {"fold-moved-splat", MOVES, fold_moved_splat},
    {"fold-splat-count", ON(REDUCE), fold_splat_count},
    {"neutral-operand", ON(MAP), drop_neutral},

    {"where-constant", ON(MAP), where_constant},
    {"where-same", ON(MAP), where_same},
    {"where-not", ON(MAP), where_not},
    {"not-not", ON(MAP), not_not},
    {"mask-with-itself", ON(MAP), mask_with_itself},
    {"full-mask-read", ON(INDEX), full_mask_read},
    {"full-mask-write", ON(INDEX_PUT), full_mask_write},

    {"whole-slice", ON(SLICE), whole_slice},
    {"slice-of-write", ON(SLICE), slice_of_write},
    {"slice-of-slice", ON(SLICE), slice_of_slice},
    {"whole-write", ON(SLICE_SCATTER), whole_write},
    {"write-of-own-slice", ON(SLICE_SCATTER), write_of_own_slice},
    {"same-shape", ON(RESHAPE) | ON(EXPAND) | ON(REPEAT), same_shape},
    {"reshape-of-reshape", ON(RESHAPE), reshape_of_reshape},
    {"permute-of-permute", ON(PERMUTE), permute_of_permute},
    {"flip-of-flip", ON(FLIP), flip_of_flip},
};

_Static_assert(COUNT_OF(RULES) <= MOST_RULES && NODE_KIND_COUNT <= 64, "a set is one word");

int simplify_rule_count(void) {
    return COUNT_OF(RULES);
}

const char *simplify_rule_name(int rule) {
    return RULES[rule].name;
}

typedef struct {
    Rules disabled;
    int64_t *hits;
    Node **table; // of the nodes that stand for old ones; it has room for all
    size_t mask;
} Simplifier;

static bool is_on(const Simplifier *simplifier, int rule) {
    return !(simplifier->disabled >> rule & 1);
}

static void count_hits(const Simplifier *simplifier, int rule, int count) {
    if (simplifier->hits)
        simplifier->hits[rule] += count;
}

// An item's number only tells it from items of other tensors.
static int64_t literal_of(const Node *node) {
    return node->kind == NODE_ITEM ? 0 : node->integer;
}

static bool same_node(const Node *a, const Node *b) {
    return a->kind == b->kind && a->dtype == b->dtype && a->rank == b->rank &&
           a->function == b->function && a->compute == b->compute && a->keepdim == b->keepdim &&
           a->accumulate == b->accumulate && literal_of(a) == literal_of(b) &&
           a->arg_count == b->arg_count && a->axis_count == b->axis_count &&
           memcmp((const void *)a->args, (const void *)b->args,
                  sizeof(Node *) * (size_t)a->arg_count) == 0 &&
           memcmp(a->axes, b->axes, sizeof(int) * (size_t)a->axis_count) == 0;
}

static Node *first_alike(const Simplifier *simplifier, Node *node) {
    uint64_t hash = (uint64_t)literal_of(node) * 64 + node->kind;
    for (int k = 0; k <= node->arg_count; k++) {
        hash = (hash + (k ? (uint64_t)node->args[k - 1]->id : 0)) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    size_t at = hash & simplifier->mask;
    while (simplifier->table[at] && !same_node(simplifier->table[at], node))
        at = (at + 1) & simplifier->mask;
    if (!simplifier->table[at])
        simplifier->table[at] = node;
    count_hits(simplifier, RULE_CSE, simplifier->table[at] != node && !node_is_scalar(node));
    return simplifier->table[at];
}

static Node *apply_first_rule(const Simplifier *simplifier, Rewriting *at, Node *node) {
    shapes_infer(at->shapes, at->graph);
    for (int rule = FIRST_LOCAL_RULE; rule < COUNT_OF(RULES); rule++) {
        bool tried = (RULES[rule].kinds >> node->kind & 1) && is_on(simplifier, rule);
        Node *simpler = tried ? RULES[rule].apply(at, node) : NULL;
        if (simpler) {
            count_hits(simplifier, rule, 1);
            return simpler;
        }
    }
    return NULL;
}

static Node *simplify_node(Rewriting *at, Node *node, void *context) {
    const Simplifier *simplifier = context;
    int first_new = node->id;
    for (Node *simpler; node->kind != NODE_LITERAL && node->id >= first_new &&
                        (simpler = apply_first_rule(simplifier, at, node));)
        node = simpler;
    return node->id >= first_new && is_on(simplifier, RULE_CSE) ? first_alike(simplifier, node)
                                                                : node;
}

void simplify_graph(Graph **graph, Shapes **shapes, Rules disabled, int64_t *hits) {
    size_t capacity = 16;
    while (capacity < 2 * (size_t)(*graph)->node_count)
        capacity *= 2;
    Simplifier simplifier = {disabled, NULL, ARENA_ARRAY((*graph)->arena, Node *, capacity),
                             capacity - 1};
    simplifier.hits = hits;
    Rewriting done = rewrite_graph(*graph, (*shapes)->terms, simplify_node, &simplifier);
    if (is_on(&simplifier, RULE_DEAD_CODE))
        count_hits(&simplifier, RULE_DEAD_CODE, rewrite_drop_dead(done.graph, done.shapes));
    *graph = done.graph;
    *shapes = done.shapes;
}
