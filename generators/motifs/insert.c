#include "generators/motifs/insert.h"

#include "generators/generate/calls.h"
#include "generators/generate/operands.h"
#include "generators/generate/step.h"
#include "generators/motifs/instance.h"
#include "generators/reduce/draft.h"

enum { LEAST_ROOM = 2048, MOST_ELEMENTS = 1 << 16 };

typedef struct {
    const Insertion *wanted;
    int failures; // of the tries before, which make this one plainer
    Shapes shapes;
    const Operand *feeds[MOST_MOTIF_PARAMS];
} Attempt;

static bool takes_any_values(const MotifParam *param) {
    return !param->constant && !param->positive && !param->below && !param->layout;
}

// The dtype of a tensor that feeds a parameter of this class, or -1.
static int fed_dtype(const Attempt *attempt, DTypeSet class) {
    const Motif *motif = attempt->shapes.motif;
    for (int i = 0; i < motif->param_count; i++)
        if (attempt->feeds[i] && motif->params[i].dtypes == class)
            return (int)attempt->feeds[i]->dtype;
    return -1;
}

// Gives a tensor the rank that the parameter has.
static const Operand *with_rank(Builder *builder, const Operand *tensor, const MotifParam *param) {
    int extra = tensor->form.rank - param->rank;
    const Expr *zero = int_literal(builder, 0);
    if (extra == -1 && param->rank > 1 && builder_allows(builder, OP_UNSQUEEZE))
        return call_define(builder, OP_UNSQUEEZE, ARGUMENTS(tensor->expr, zero));
    if (extra > 0 && param->rank > 0 && !param->has_leading && builder_allows(builder, OP_FLATTEN))
        return call_define(builder, OP_FLATTEN,
                           ARGUMENTS(tensor->expr, zero, int_literal(builder, extra)));
    return tensor;
}

typedef struct {
    Attempt *attempt;
    int param;
    bool reshapes;
} Feeding;

static void feed_param(Builder *builder, void *context) {
    const Feeding *feeding = context;
    Attempt *attempt = feeding->attempt;
    const MotifParam *param = &attempt->shapes.motif->params[feeding->param];
    int dtype = fed_dtype(attempt, param->dtypes);
    DTypeSet dtypes = dtype >= 0                                       ? dtype_bit((DType)dtype)
                      : param->dtypes == FLOATS && chance(builder, 60) ? dtype_bit(DTYPE_FLOAT32)
                                                                       : param->dtypes;
    const Operand *tensor = operand_existing(builder, &(Need){dtypes, 0, MAX_GENERATED_RANK});
    builder_require(builder, tensor && extent_most(form_count(&tensor->form)) > 0);
    // A compiler would fold the motif away.
    builder_require(builder, !tensor->views[0]->storage->constant);
    if (feeding->reshapes)
        tensor = with_rank(builder, tensor, param);
    builder_require(builder, shapes_fit(builder, &attempt->shapes, param, &tensor->form));
    attempt->feeds[feeding->param] = tensor;
}

// One parameter takes a tensor of the graph, mostly the first that can; at times others do too.
static bool feed_from_graph(Builder *builder, Attempt *attempt) {
    const Motif *motif = attempt->shapes.motif;
    bool fed = false;
    for (int pass = 0; pass < 2 && !fed; pass++)
        for (int i = 0; i < motif->param_count; i++)
            if (takes_any_values(&motif->params[i]) && chance(builder, fed ? 12 : 85))
                fed |= builder_attempt(builder, feed_param, &(Feeding){attempt, i, pass > 0});
    return fed;
}

// Most rewrites are for float32.
static DType draw_class(Builder *builder, DTypeSet class) {
    int usual = class == FLOATS ? 82 : class == NUMBERS || class == ALL_DTYPES ? 25 : 0;
    return chance(builder, usual) && builder_allows_dtype(builder, DTYPE_FLOAT32)
               ? DTYPE_FLOAT32
               : draw_any_dtype(builder, class);
}

static void draw_dtypes(Builder *builder, const Attempt *attempt, DType *dtypes) {
    const Motif *motif = attempt->shapes.motif;
    for (int i = 0; i < motif->param_count; i++) {
        int first = 0, fed = fed_dtype(attempt, motif->params[i].dtypes);
        while (motif->params[first].dtypes != motif->params[i].dtypes)
            first++;
        dtypes[i] = fed >= 0    ? (DType)fed
                    : first < i ? dtypes[first]
                                : draw_class(builder, motif->params[i].dtypes);
    }
}

static void make_dynamic(Builder *builder, void *shapes) {
    shapes_make_dynamic(builder, shapes);
}

// Returns what is left to do of the near miss.
static Miss draw_shapes(Builder *builder, Attempt *attempt) {
    const Insertion *wanted = attempt->wanted;
    Shapes *shapes = &attempt->shapes;
    // A wrong axis, order or operand is valid only where sizes are equal.
    SizeWishes wishes = {miss_needs_equal_sizes(wanted->miss) ? 50 : 15, 2};
    if (attempt->failures >= 3 && chance(builder, 40))
        wishes.least = ONE_OF(builder, int, 4, 4, 6, 8);
    shapes_draw(builder, shapes, wishes);
    if (wanted->elements)
        shapes_make_large(builder, shapes, wanted->elements);
    if (wanted->dynamic && attempt->failures < wanted->tries / 2)
        builder_attempt(builder, make_dynamic, shapes);
    void (*change)(Builder *, Shapes *) = wanted->miss == MISS_DYNAMIC ? shapes_make_dynamic
                                          : wanted->miss == MISS_EMPTY ? shapes_make_empty
                                          : wanted->miss == MISS_SIZE  ? shapes_make_one
                                                                       : NULL;
    if (!change || shapes->motif->source)
        return wanted->miss;
    change(builder, shapes);
    return MISS_NONE;
}

int64_t motif_room(int64_t largest) {
    int64_t room = largest * (largest > LEAST_ROOM ? 3 : 8);
    return room > LEAST_ROOM ? room : LEAST_ROOM;
}

static void make_room(Builder *builder, double largest) {
    builder_require(builder, largest <= MOST_ELEMENTS);
    int64_t room = motif_room((int64_t)largest);
    if (room > builder->progress.least_room)
        builder->progress.least_room = room;
}

// Only PyTorch's own compilers take these.
static bool shows_strides(OpId op) {
    return strncmp(OPS[op].name, "as_strided", strlen("as_strided")) == 0 ||
           word_is(OPS[op].name, "stride");
}

// On large tensors these would take the reference a good part of a second.
static bool is_dear(OpId op) {
    OpGroup group = OPS[op].group;
    return group == GROUP_CONVOLUTION || group == GROUP_POOLING || group == GROUP_RESAMPLING ||
           group == GROUP_NORM || group == GROUP_LOSS || group == GROUP_GRADIENT;
}

// A user who writes as_strided into a motif has asked for it, as by --ops.
static bool is_allowed(const GeneratorOptions *options, const Insertion *wanted, const Expr *expr) {
    for (int i = 0; expr && i < expr->count; i++)
        if (!is_allowed(options, wanted, expr->children[i]))
            return false;
    if (!expr || expr->kind != EXPR_CALL)
        return true;
    bool may_show_strides = options->pytorch_only || !wanted->motif->is_built_in;
    return !options->skip_op[expr->op] && (may_show_strides || !shows_strides(expr->op)) &&
           !(wanted->elements && is_dear(expr->op));
}

static bool allows_program(const GeneratorOptions *options, const Insertion *wanted,
                           const Program *program) {
    for (int i = 0; i < program->statement_count; i++)
        if (!is_allowed(options, wanted, program->statements[i].value))
            return false;
    for (int i = 0; i < program->output_count; i++)
        if (!is_allowed(options, wanted, program->outputs[i]))
            return false;
    return true;
}

bool motif_is_admitted(const GeneratorOptions *options, Random *random, const Insertion *wanted) {
    Shapes shapes = {wanted->motif};
    Arena arena = {0};
    Program program;
    Diagnostic unused;
    bool admitted = false;
    for (int tries = 0; tries < wanted->tries && !admitted; tries++)
        admitted = instance_parse(&arena, &shapes, &(Chooser){random}, &program, &unused) &&
                   allows_program(options, wanted, &program);
    arena_free(&arena);
    return admitted;
}

static Case draw_instance(Builder *builder, Attempt *attempt, Miss *miss) {
    *miss = draw_shapes(builder, attempt);
    double largest = shapes_largest(&attempt->shapes);
    // Its results may be far larger than its operands, as an outer product is.
    make_room(builder, attempt->failures >= 3 && largest < LEAST_ROOM ? LEAST_ROOM : largest);
    Program program;
    Diagnostic unused;
    builder_require(builder, instance_parse(builder->arena, &attempt->shapes,
                                            &(Chooser){builder->random}, &program, &unused) &&
                                 allows_program(builder->options, attempt->wanted, &program));
    DType dtypes[MOST_MOTIF_PARAMS];
    draw_dtypes(builder, attempt, dtypes);
    return instance_fill(builder, &attempt->shapes, dtypes, program);
}

// A case's own data may be all that it is valid for, as positions are.
static bool takes_stored_data(Builder *builder, const Attempt *attempt) {
    const Case *source = attempt->shapes.motif->source;
    if (!source || !source->run_count || !chance(builder, attempt->failures ? 60 : 25))
        return false;
    builder_require(builder, allows_program(builder->options, attempt->wanted, &source->program) &&
                                 !attempt->wanted->elements);
    make_room(builder, (double)case_largest_input(source));
    return true;
}

// An ordinary operator that keeps the form and the dtype comes between an input and the motif.
static void compute_operand(Builder *builder, void *context) {
    Graft *graft = context;
    const Input *input = &graft->program.inputs[0];
    const Operand *source = input_adopted(builder, *input, graft->data[0]);
    builder_require(builder, step_add_on(builder, source));
    const Operand *result = builder_newest(builder);
    builder_require(builder, result && result->dtype == source->dtype &&
                                 form_fits(&result->form, FIT_EXACT, &source->form));
    graft->bound[input->variable] = result->expr;
}

static void bind_params(Builder *builder, const Attempt *attempt, Graft *graft, bool is_fed) {
    const Motif *motif = attempt->shapes.motif;
    for (int i = 0; i < motif->param_count; i++)
        if (attempt->feeds[i])
            graft->bound[graft->program.inputs[i].variable] = attempt->feeds[i]->expr;
    if (is_fed || attempt->failures >= 2 || !motif->param_count ||
        !takes_any_values(&motif->params[0]) || !chance(builder, attempt->wanted->computed))
        return;
    for (int tries = 0; tries < 3 && !builder_attempt(builder, compute_operand, graft); tries++)
        continue;
}

static void insert(Builder *builder, void *context) {
    Attempt *attempt = context;
    const Insertion *wanted = attempt->wanted;
    Miss miss = wanted->miss;
    bool is_stored = takes_stored_data(builder, attempt);
    bool is_fed = !is_stored && !wanted->elements && attempt->failures < (wanted->tries + 1) / 2 &&
                  chance(builder, wanted->fed) && feed_from_graph(builder, attempt);
    Case instance = is_stored ? *wanted->motif->source : draw_instance(builder, attempt, &miss);
    Graft *graft = graft_start(builder, &instance);
    graft_drop_unused(graft);
    bind_params(builder, attempt, graft, is_fed);
    int first = builder->progress.statement_count;
    near_miss_graft(graft, miss);
    builder_require(builder, builder->progress.statement_count > first);
    graft_keep_outputs(graft);
    FOR_EACH_VARIABLE (variable, builder->progress.pending & builder->progress.tensors)
        builder_require(builder, builder_is_sharp(builder, builder->variables[variable]));
}

bool motif_insert(Builder *builder, const Insertion *insertion) {
    bool was_in_motif = builder->in_motif;
    builder->in_motif = true;
    bool inserted = false;
    for (int tries = 0; tries < insertion->tries && !inserted; tries++)
        inserted = builder_attempt_whole(builder, insert,
                                         &(Attempt){insertion, tries, {insertion->motif}});
    builder->in_motif = was_in_motif;
    if (!inserted)
        return false;
    const char *miss = insertion->miss ? miss_name(insertion->miss) : NULL;
    builder_note_motif(builder, insertion->motif->name, miss);
    return true;
}
