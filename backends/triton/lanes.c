#include "backends/triton/lanes.h"

#include "backends/compiler/grid.h"

static void indent(const Lanes *lanes) {
    text_printf(lanes->text, "%*s", 4 * (lanes->depth + 1), "");
}

void lanes_line(Lanes *lanes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    indent(lanes);
    text_vprintf(lanes->text, format, arguments);
    text_add_char(lanes->text, '\n');
    va_end(arguments);
}

const char *lanes_define(Lanes *lanes, const char *format, ...) {
    const char *name = arena_printf(lanes->text->arena, "t%d", lanes->name_count++);
    Text expression = {lanes->text->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&expression, format, arguments);
    va_end(arguments);
    lanes_line(lanes, "%s = %s", name, text_string(&expression));
    return name;
}

const char *lanes_type(const Lanes *lanes, DType dtype) {
    return arena_printf(lanes->text->arena, "tl.%s",
                        dtype == DTYPE_BOOL ? "int1" : dtype_name(dtype));
}

const char *lanes_spread(const Lanes *lanes, const char *scalar, DType type) {
    return arena_printf(lanes->text->arena, "tl.full([%d], %s, %s)", THREADS_A_BLOCK, scalar,
                        lanes_type(lanes, type));
}

const char *lanes_mask(const Lanes *lanes) {
    return lanes->mask ? lanes->mask : lanes_spread(lanes, "1", DTYPE_BOOL);
}

void lanes_narrow(Lanes *lanes, const char *flag) {
    lanes->mask = lanes->mask ? lanes_define(lanes, "%s & %s", lanes->mask, flag) : flag;
}

static LaneValue evaluate(Lanes *lanes, const Term *term);

static const char *widened(const Lanes *lanes, LaneValue value) {
    return value.is_flag ? arena_printf(lanes->text->arena, "%s.to(tl.int64)", value.text)
                         : value.text;
}

const char *lanes_value(Lanes *lanes, const Term *term) {
    return widened(lanes, evaluate(lanes, term));
}

const char *lanes_flag(Lanes *lanes, const Term *term) {
    LaneValue value = evaluate(lanes, term);
    return value.is_flag ? value.text : lanes_define(lanes, "%s != 0", value.text);
}

static void remember(Lanes *lanes, LaneValue value) {
    ARENA_PUSH(lanes->text->arena, lanes->known, lanes->known_count, value);
}

void lanes_assume(Lanes *lanes, const Term *term, const char *text) {
    remember(lanes, (LaneValue){term, text});
}

DType lanes_moved_as(const Term *load) {
    return dtype_is_half(load->element) ? DTYPE_INT16 : load->element;
}

const char *lanes_pointer(const Lanes *lanes, const Term *load, DType dtype) {
    Arena *arena = lanes->text->arena;
    const char *buffer = arena_printf(arena, "b%d", (int)load->integer);
    if (dtype == lanes->loops->buffers[load->integer])
        return buffer;
    return arena_printf(arena, "%s.to(tl.pointer_type(%s))", buffer, lanes_type(lanes, dtype));
}

const char *lanes_address(Lanes *lanes, const Term *load) {
    const char *position = lanes_value(lanes, load->args[0]);
    return arena_printf(lanes->text->arena, "%s + %s",
                        lanes_pointer(lanes, load, lanes_moved_as(load)), position);
}

static LaneValue evaluate_load(Lanes *lanes, const Term *load) {
    bool is_flag = load->element == DTYPE_BOOL;
    const char *address = lanes_address(lanes, load);
    const char *widening = is_flag || load->element == load->type ? "" : ".to(tl.int64)";
    return (LaneValue){
        load, lanes_define(lanes, "tl.load(%s, %s, 0)%s", address, lanes_mask(lanes), widening),
        is_flag};
}

// A float comes from the host as the bits of a float64: Triton would narrow it, and drop a zero's
// sign.
static const char *spread_uniform(const Lanes *lanes, const Term *term) {
    Arena *arena = lanes->text->arena;
    if (term_is_constant(term) && triton_has_literal(term))
        return lanes_spread(lanes, triton_literal(arena, term), term->type);
    const char *integer = term_is_constant(term)
                              ? arena_printf(arena, "%lld", (long long)triton_bits(term))
                              : arena_printf(arena, "s%d", term->slot);
    integer = lanes_spread(lanes, integer, DTYPE_INT64);
    if (term->type == DTYPE_INT64)
        return integer;
    return arena_printf(arena, "%s.to(tl.float64, bitcast=True)%s", integer,
                        term->type == DTYPE_FLOAT32 ? ".to(tl.float32)" : "");
}

static bool needs_mask(const Term *term) {
    bool needs = term->kind == TERM_LOAD;
    for (int k = 0; !needs && !term->uniform && k < MAX_TERM_ARGS && term->args[k]; k++)
        needs = needs_mask(term->args[k]);
    return needs;
}

// Both arms are computed in every lane, but each loads only where it is chosen.
static const char *evaluate_arm(Lanes *lanes, const Term *arm, const char *negation,
                                const char *flag) {
    const char *outer = lanes->mask;
    int known_count = lanes->known_count;
    if (needs_mask(arm))
        lanes_narrow(lanes, arena_printf(lanes->text->arena, "%s%s", negation, flag));
    const char *value = lanes_value(lanes, arm);
    lanes->mask = outer;
    lanes->known_count = known_count;
    return value;
}

static const char *evaluate_select(Lanes *lanes, const Term *term) {
    const char *flag = lanes_flag(lanes, term->args[0]);
    const char *then = evaluate_arm(lanes, term->args[1], "", flag);
    const char *otherwise = evaluate_arm(lanes, term->args[2], "~", flag);
    return lanes_define(lanes, "tl.where(%s, %s, %s)", flag, then, otherwise);
}

static bool may_divide_by_zero(const Term *term) {
    Function function = term->function;
    const Term *divisor = term->args[1];
    bool divides = function == FN_TRUNC_DIV || function == FN_FLOOR_DIV || function == FN_MOD ||
                   function == FN_REM;
    return divides && term->type == DTYPE_INT64 && divisor &&
           (!term_is_constant(divisor) || term_is(divisor, 0));
}

// Any other Python number would get a type of its own.
static const char *bare_integer(Arena *arena, const Term *term) {
    bool fits = term && term_is_constant(term) && term->type == DTYPE_INT64 &&
                dtype_holds(DTYPE_INT32, term->integer);
    return fits ? triton_literal(arena, term) : NULL;
}

static LaneValue evaluate_function(Lanes *lanes, const Term *term) {
    Arena *arena = lanes->text->arena;
    Function function = term->function;
    bool on_flags = function == FN_AND || function == FN_OR || function == FN_XOR;
    LaneValue values[MAX_TERM_ARGS] = {0};
    for (int k = 0; k < MAX_TERM_ARGS && term->args[k]; k++) {
        values[k] = evaluate(lanes, term->args[k]);
        on_flags &= values[k].is_flag;
    }
    const char *arguments[MAX_TERM_ARGS], *bare = bare_integer(arena, term->args[1]);
    for (int k = 0; k < MAX_TERM_ARGS; k++)
        arguments[k] = on_flags ? values[k].text : widened(lanes, values[k]);
    // An idle lane divides too, and by whatever it holds.
    if (may_divide_by_zero(term)) {
        arguments[1] = lanes_define(lanes, "tl.where(%s != 0, %s, 1)", arguments[1], arguments[1]);
        bare = NULL;
    }
    const char *text = triton_fill(arena, triton_in_kernel(term, lanes->helpers), arguments, bare);
    return (LaneValue){term, lanes_define(lanes, "%s", text),
                       on_flags || function_compares(function)};
}

static LaneValue evaluate_anew(Lanes *lanes, const Term *term) {
    if (term->kind == TERM_LOAD)
        return evaluate_load(lanes, term);
    if (term->function == FN_SELECT)
        return (LaneValue){term, evaluate_select(lanes, term)};
    if (term->function != FN_CONVERT)
        return evaluate_function(lanes, term);
    const char *value = lanes_value(lanes, term->args[0]);
    return (LaneValue){term,
                       lanes_define(lanes, "%s.to(%s)", value, lanes_type(lanes, term->type))};
}

static LaneValue evaluate(Lanes *lanes, const Term *term) {
    if (term->uniform)
        return (LaneValue){term, spread_uniform(lanes, term)};
    if (term->kind == TERM_INDEX || term->kind == TERM_LOCAL)
        return (LaneValue){term,
                           arena_printf(lanes->text->arena, "%c%d",
                                        term->kind == TERM_INDEX ? 'i' : 'v', (int)term->integer)};
    for (int i = 0; i < lanes->known_count; i++)
        if (lanes->known[i].term == term)
            return lanes->known[i];
    LaneValue value = evaluate_anew(lanes, term);
    remember(lanes, value);
    return value;
}
