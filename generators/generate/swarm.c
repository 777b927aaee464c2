#include "generators/generate/swarm.h"

#include "generators/generate/rules.h"

enum { ROOM_OF_WIDE_CASE = 100 };

static const int DTYPE_WEIGHTS[DTYPE_COUNT] = {
    [DTYPE_BOOL] = 4,    [DTYPE_UINT8] = 2,   [DTYPE_INT8] = 2,    [DTYPE_INT16] = 1,
    [DTYPE_INT32] = 3,   [DTYPE_INT64] = 4,   [DTYPE_FLOAT16] = 2, [DTYPE_BFLOAT16] = 2,
    [DTYPE_FLOAT32] = 9, [DTYPE_FLOAT64] = 2,
};

// `rate` in `share` percent of the cases, and never in the others.
static int feature(Random *random, int share, int rate) {
    return random_percent(random, share) ? rate : 0;
}

static bool is_favoured(Profile profile, OpId op) {
    bool indexes = op == OP_GETITEM || op == OP_SETITEM;
    switch (profile) {
    case PROFILE_MASKS:
        return indexes || op == OP_INDEX_PUT || OPS[op].group == GROUP_MASK;
    case PROFILE_SLICES:
        return indexes || op == OP_NARROW || op == OP_SLICE_SCATTER;
    case PROFILE_BOOL:
        return op == OP_BOOL || OPS[op].group == GROUP_LOGIC;
    case PROFILE_MUTATION:
        return OPS[op].forms & FORM_ALWAYS_WRITES;
    default:
        return false;
    }
}

// A feature is wasted on a case without the operators that have to treat it apart.
static bool meets_feature(const Swarm *swarm, OpId op) {
    bool reduces = OPS[op].group == GROUP_REDUCE;
    bool orders = op == OP_AMAX || op == OP_AMIN || op == OP_ARGMAX || op == OP_ARGMIN ||
                  op == OP_MAXIMUM || op == OP_MINIMUM || op == OP_CLAMP || op_sorts(op);
    bool regroups = op == OP_RESHAPE || op == OP_VIEW || op == OP_CAT;
    return (swarm->special && (orders || op == OP_TO)) || (swarm->empty && (reduces || regroups));
}

static bool has_many_composites(const GeneratorOptions *options) {
    return options->many_composites || options->profile == PROFILE_COMPOSITES;
}

// The `_foreach_` forms are many and alike. A layer takes the reference several times as long as
// other composites do.
static int group_weight(OpGroup group, bool many) {
    switch (group) {
    case GROUP_FOREACH:
        return 1;
    case GROUP_NORM:
    case GROUP_CONVOLUTION:
    case GROUP_POOLING:
    case GROUP_RESAMPLING:
    case GROUP_LINEAR:
    case GROUP_LOSS:
        return many ? 3 : 1;
    default:
        return 3;
    }
}

static void add_weight(Swarm *swarm, OpId op, int weight) {
    if (weight && !swarm->op_weights[op])
        swarm->ops[swarm->op_count++] = (uint16_t)op;
    swarm->op_weights[op] += weight;
}

int swarm_composite_weight(const GeneratorOptions *options, int op) {
    int factor = group_weight(OPS[op].group, has_many_composites(options));
    return options->skip_op[op] ? 0 : OPS[op].recipe.weight * factor;
}

// Rejection spares a pass over the whole table, unless the options leave few of its rows.
static int draw_composite(Random *random, const GeneratorOptions *options) {
    enum { TRIES = 40, MOST_WEIGHT = 36 };
    int weights[MAX_OPS], count = op_count() - PRIMITIVE_COUNT;
    for (int tries = 0; tries < TRIES; tries++) {
        int op = PRIMITIVE_COUNT + random_below(random, count);
        if (random_below(random, MOST_WEIGHT) < swarm_composite_weight(options, op))
            return op;
    }
    for (int i = 0; i < count; i++)
        weights[i] = swarm_composite_weight(options, PRIMITIVE_COUNT + i);
    int drawn = random_weighted(random, weights, count);
    return drawn < 0 ? -1 : PRIMITIVE_COUNT + drawn;
}

// They far outnumber the primitives, so a case takes a few, which together get up to two
// fifths of its draws.
static void draw_composites(Swarm *swarm, Random *random, const GeneratorOptions *options) {
    bool many = has_many_composites(options);
    int wanted = many ? RANDOM_PICK(random, ((const int[]){0, 0, 1, 2, 3, 6}))
                      : feature(random, 15, 1 + random_below(random, 2));
    if (!wanted || (!many && swarm->room > ROOM_OF_WIDE_CASE))
        return;
    int primitives = 0;
    for (int op = 0; op < PRIMITIVE_COUNT; op++)
        primitives += swarm->op_weights[op];
    for (int drawn = 0; drawn < wanted; drawn++) {
        int op = draw_composite(random, options);
        if (op >= 0 && (swarm->in_place || !(OPS[op].forms & FORM_ALWAYS_WRITES)))
            add_weight(swarm, (OpId)op, 1 + primitives / (3 + wanted));
    }
    swarm->room /= many ? 1 : 2;
}

static void draw_operators(Swarm *swarm, Random *random, const GeneratorOptions *options) {
    int kept = RANDOM_PICK(random, ((const int[]){8, 15, 30, 60, 100}));
    bool writes = swarm->in_place > 0;
    for (OpId op = 0; op < (OpId)PRIMITIVE_COUNT; op++) {
        bool indexes = op == OP_GETITEM || op == OP_SETITEM;
        bool favoured = is_favoured(options->profile, op);
        if (options->skip_op[op] || (!writes && OPS[op].forms & FORM_ALWAYS_WRITES))
            continue;
        // Indexing is nearly always kept, so its weight shrinks with the company it has.
        if (random_percent(random, indexes || favoured        ? 85
                                   : meets_feature(swarm, op) ? (kept + 50) * 2 / 3
                                                              : kept))
            add_weight(swarm, op, rule_of(op).weight * (indexes ? kept : 100) * (favoured ? 2 : 1));
    }
    draw_composites(swarm, random, options);
    bool has_none = swarm->op_count == 0;
    for (OpId op = 0; has_none && op < (OpId)op_count(); op++)
        add_weight(swarm, op, options->skip_op[op] ? 0 : rule_of(op).weight);
}

static void draw_dtypes(Swarm *swarm, Random *random, const GeneratorOptions *options) {
    int allowed[DTYPE_COUNT];
    for (int dtype = 0; dtype < DTYPE_COUNT; dtype++)
        allowed[dtype] = options->skip_dtype[dtype] ? 0 : DTYPE_WEIGHTS[dtype];
    for (int count = RANDOM_PICK(random, ((const int[]){1, 1, 2, 2, 3, 6})); count > 0; count--) {
        int dtype = random_weighted(random, allowed, DTYPE_COUNT);
        if (dtype >= 0)
            swarm->dtype_weights[dtype]++;
    }
    if (options->profile == PROFILE_BOOL && allowed[DTYPE_BOOL])
        swarm->dtype_weights[DTYPE_BOOL] += 3;
}

static void draw_sizes(Swarm *swarm, Random *random) {
    static const int RUN_WEIGHTS[] = {2, 4, 52, 32, 10};
    swarm->runs = 1 + random_weighted(random, RUN_WEIGHTS, COUNT_OF(RUN_WEIGHTS));
    swarm->steps = random_percent(random, 8)   ? 10 + random_below(random, 8)
                   : random_percent(random, 5) ? 1
                                               : 2 + random_below(random, 7);
    swarm->top_rank = RANDOM_PICK(random, ((const int[]){1, 2, 2, 2, 3, 3, 3, 4, 5}));
    swarm->wide = feature(random, 25, 50);
    swarm->room = swarm->wide ? ROOM_OF_WIDE_CASE : 48;
    if (swarm->wide && random_percent(random, 6))
        swarm->room = random_percent(random, 75) ? 600 : 5000;
}

static void apply_profile(Swarm *swarm, Profile profile) {
    switch (profile) {
    case PROFILE_MASKS:
        swarm->masks = 85;
        break;
    case PROFILE_SLICES:
        swarm->masks = swarm->positions = 0;
        break;
    case PROFILE_DYNAMIC:
        swarm->dynamic = 80;
        swarm->run_time = 50;
        break;
    case PROFILE_MUTATION:
        swarm->in_place = 60;
        break;
    case PROFILE_STATIC:
        swarm->dynamic = swarm->run_time = swarm->masks = 0;
        break;
    case PROFILE_BOOL:
    case PROFILE_COMPOSITES:
    case PROFILE_PRIMITIVES:
    case PROFILE_MOTIFS:
    case PROFILE_EXACT_MOTIFS:
    case PROFILE_ALL:
        break;
    }
}

// Options that leave few operators, and `grad` among them, ask for gradients.
static bool draws_gradient(Random *random, const GeneratorOptions *options) {
    static const char *const NEEDED[] = {"grad", "detach", "requires_grad_"};
    for (int i = 0; i < COUNT_OF(NEEDED); i++)
        if (options->skip_op[op_named(NEEDED[i], strlen(NEEDED[i]))])
            return false;
    int skipped = 0;
    for (int op = 0; op < PRIMITIVE_COUNT; op++)
        skipped += options->skip_op[op];
    return random_percent(random, skipped > PRIMITIVE_COUNT / 2  ? 90
                                  : has_many_composites(options) ? 5
                                                                 : 2);
}

// Most derivatives are not unique, or not finite, at special values and at ties.
static void suit_gradient(Swarm *swarm, Random *random, const GeneratorOptions *options) {
    if (!has_many_composites(options) && swarm->room > 24)
        swarm->room = 24;
    swarm->special /= 4;
    swarm->rough = feature(random, 50, 85);
    DType dtype =
        RANDOM_PICK(random, ((const DType[]){DTYPE_FLOAT32, DTYPE_FLOAT32, DTYPE_FLOAT64}));
    swarm->dtype_weights[dtype] += options->skip_dtype[dtype] ? 0 : random_below(random, 3);
}

Swarm swarm_draw(Random *random, const GeneratorOptions *options) {
    Swarm swarm = {0};
    draw_sizes(&swarm, random);
    swarm.dynamic = feature(random, 50, 60);
    swarm.empty = feature(random, 40, 25);
    swarm.run_time = feature(random, 55, 40);
    swarm.masks = feature(random, 65, 50);
    swarm.positions = feature(random, 40, 35);
    swarm.in_place = feature(random, 70, 22);
    swarm.special = feature(random, 30, 12);
    swarm.rough = feature(random, 12, 60);
    swarm.mixed = feature(random, 50, 45);
    swarm.layouts = feature(random, 30, 55);
    swarm.constants = feature(random, 30, 45);
    swarm.chains = feature(random, 40, 40);
    swarm.overwrites = swarm.in_place ? feature(random, 35, 30) : 0;
    swarm.extra_outputs = feature(random, 35, 45);
    apply_profile(&swarm, options->profile);
    if (options->constants)
        swarm.constants = 60;
    if (options->runs)
        swarm.runs = options->runs;
    if (options->steps)
        swarm.steps = options->steps;
    if (options->profile == PROFILE_EXACT_MOTIFS)
        swarm.special = swarm.rough = 0;
    draw_operators(&swarm, random, options);
    draw_dtypes(&swarm, random, options);
    swarm.takes_gradient = draws_gradient(random, options);
    if (swarm.takes_gradient)
        suit_gradient(&swarm, random, options);
    return swarm;
}

int swarm_draw_op(const Swarm *swarm, Random *random, OpChooser *admits, int context) {
    int weights[MAX_OPS];
    for (int i = 0; i < swarm->op_count; i++)
        weights[i] =
            !admits || admits((OpId)swarm->ops[i], context) ? swarm->op_weights[swarm->ops[i]] : 0;
    int drawn = random_weighted(random, weights, swarm->op_count);
    return drawn < 0 ? -1 : swarm->ops[drawn];
}
