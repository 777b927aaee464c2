#include "corpus/library/expand.h"

#include "corpus/case/limits.h"
#include "corpus/library/calls.h"
#include "corpus/library/parse_body.h"

typedef struct {
    Host *host;
    const Routine *routine;
    uint64_t bound; // a bit for each local that has a value
    Datum locals[MOST_LOCALS], result;
} Frame;

static Datum evaluate(Frame *frame, const Syntax *node);

static Datum child(Frame *frame, const Syntax *node, int position) {
    return evaluate(frame, node->children[position]);
}

static Datum list_from(Frame *frame, const Syntax *node) {
    Datum list = evaluate(frame, node);
    if (list.type != TYPE_LIST)
        host_reject(frame->host, "a tuple is needed");
    return list;
}

static void set_local(Frame *frame, int local, Datum value) {
    frame->locals[local] = value;
    frame->bound |= UINT64_C(1) << local;
}

static Datum evaluate_list(Frame *frame, const Syntax *node) {
    Host *host = frame->host;
    Datum *items = host_items(host, node->count);
    int count = 0;
    for (int i = 0; i < node->count; i++) {
        const Syntax *item = node->children[i];
        if (item->kind != SYNTAX_STAR) {
            items[count++] =
                evaluate(frame, item->kind == SYNTAX_KEYWORD ? item->children[0] : item);
            continue;
        }
        Datum more = list_from(frame, item->children[0]);
        Datum *longer = host_items(host, (int64_t)count + more.count + node->count - i - 1);
        for (int k = 0; k < count + more.count; k++)
            longer[k] = k < count ? items[k] : more.items[k - count];
        items = longer;
        count += more.count;
    }
    return datum_list(items, count);
}

// `keywords` is room for them.
static Arguments evaluate_arguments(Frame *frame, const Syntax *call, const char **keywords) {
    Datum all = evaluate_list(frame, call);
    int named = 0;
    for (int i = 0; i < call->count && named < MAX_PARAMS; i++)
        if (call->children[i]->kind == SYNTAX_KEYWORD)
            keywords[named++] = call->children[i]->keyword;
    return (Arguments){all.count, all.count - named, (Datum *)all.items, keywords};
}

static int item_position(Host *host, Datum list, Datum index) {
    int64_t position = host_integer(host, index);
    if (position < -list.count || position >= list.count)
        host_reject(host, "dim %lld is out of range for %d dims", (long long)position, list.count);
    return (int)(position < 0 ? position + list.count : position);
}

static int clamped_bound(Host *host, Datum bound, int omitted, int count) {
    int64_t at = bound.type == TYPE_NONE ? omitted : host_integer(host, bound);
    return (int)(at < -count ? 0 : at < 0 ? at + count : at > count ? count : at);
}

static Datum list_part(Host *host, Datum list, const Datum *bounds) {
    int start = clamped_bound(host, bounds[0], 0, list.count);
    int stop = clamped_bound(host, bounds[1], list.count, list.count), count = 0;
    int step = clamped_bound(host, bounds[2], 1, MAX_ITEMS);
    Datum *items = host_items(host, list.count);
    for (int i = start; i < stop && step > 0; i += step)
        items[count++] = list.items[i];
    return datum_list(items, count);
}

// A list in the brackets stands for its items.
static Datum tensor_index(Datum written) {
    return written.count == 1 && written.items[0].type == TYPE_LIST ? written.items[0] : written;
}

static Datum evaluate_subscript(Frame *frame, const Syntax *node) {
    Host *host = frame->host;
    Datum object = child(frame, node, 0), index = child(frame, node, 1);
    if (object.type == TYPE_TENSOR)
        return host_apply(host, OP_GETITEM, SPELL_SYMBOL, false,
                          (Datum[]){object, tensor_index(index)});
    if (object.type != TYPE_LIST || index.count != 1)
        host_reject(host, "a tensor or a tuple is needed");
    return index.items[0].type == TYPE_SLICE
               ? list_part(host, object, index.items[0].items)
               : object.items[item_position(host, object, index.items[0])];
}

static void assign(Frame *frame, const Syntax *target, Datum value);

// A tensor is written in place. A list is a value, so its name gets a changed copy.
static void store(Frame *frame, const Syntax *target, Datum value) {
    Host *host = frame->host;
    Datum object = child(frame, target, 0), index = child(frame, target, 1);
    if (object.type == TYPE_TENSOR) {
        host_apply(host, OP_SETITEM, SPELL_SYMBOL, true,
                   (Datum[]){value, object, tensor_index(index)});
        return;
    }
    int position = item_position(host, object, index.items[0]);
    Datum *items = arena_copy(host->arena, object.items, sizeof(Datum) * (size_t)object.count);
    items[position] = value;
    assign(frame, target->children[0], datum_list(items, object.count));
}

static void assign(Frame *frame, const Syntax *target, Datum value) {
    if (target->kind == SYNTAX_LOCAL) {
        set_local(frame, target->local, value);
    } else if (target->kind == SYNTAX_SUBSCRIPT) {
        store(frame, target, value);
    } else if (target->kind != SYNTAX_LIST) {
        bug("%s assigns to an expression", frame->routine->name);
    } else {
        if (value.type != TYPE_LIST || value.count != target->count)
            host_reject(frame->host, "%d dims or values are needed, not %d", target->count,
                        value.count);
        for (int i = 0; i < target->count; i++)
            assign(frame, target->children[i], value.items[i]);
    }
}

static Datum evaluate_comprehension(Frame *frame, const Syntax *node) {
    Datum source = list_from(frame, node->children[2]);
    Datum *items = host_items(frame->host, source.count);
    const Syntax *target = node->children[1];
    // As in Python, its variables are its own.
    int name_count = target->kind == SYNTAX_LIST ? target->count : 1, count = 0;
    const Syntax *const *names = target->kind == SYNTAX_LIST ? target->children : &target;
    Datum *outer = host_items(frame->host, name_count);
    uint64_t bound = frame->bound;
    for (int i = 0; i < name_count; i++)
        outer[i] = bound >> names[i]->local & 1 ? frame->locals[names[i]->local] : datum_none();
    for (int i = 0; i < source.count; i++) {
        assign(frame, target, source.items[i]);
        if (!node->children[3] || host_truth(frame->host, child(frame, node, 3)))
            items[count++] = child(frame, node, 0);
    }
    for (int i = 0; i < name_count; i++)
        frame->locals[names[i]->local] = outer[i];
    frame->bound = bound;
    return datum_list(items, count);
}

static const Hosted *find_hosted(const Host *host, const char *name) {
    for (const Hosted *function = host->functions; function && function->name; function++)
        if (word_is(function->name, name))
            return function;
    return NULL;
}

static void bind_function(Frame *frame, const Syntax *call, Datum *slots) {
    const Parsed *parsed = routine_parsed(call->routine);
    const char *keywords[MAX_PARAMS];
    Arguments arguments = evaluate_arguments(frame, call, keywords);
    for (int slot = 0; slot < parsed->param_count; slot++)
        slots[slot] = datum_none();
    for (int i = 0; i < arguments.count; i++) {
        int slot = i < arguments.positional_count ? i : 0;
        while (i >= arguments.positional_count && slot < parsed->param_count &&
               !word_is(parsed->names[slot], keywords[i - arguments.positional_count]))
            slot++;
        if (slot >= parsed->param_count)
            bug("%s gives %s an argument that it does not take", frame->routine->name,
                call->routine->name);
        slots[slot] = arguments.values[i];
    }
}

// Where the host does not provide a hosted function, a call of it is its first argument.
static Datum call_function(Frame *frame, const Syntax *call) {
    const Hosted *hosted =
        call->routine->hosted ? find_hosted(frame->host, call->routine->name) : NULL;
    if (call->routine->hosted && !hosted)
        return call->count ? child(frame, call, 0) : datum_none();
    Datum slots[MAX_PARAMS];
    bind_function(frame, call, slots);
    return hosted ? hosted->call(frame->host, slots)
                  : expand_routine(frame->host, call->routine, slots);
}

static Datum call_builtin(Frame *frame, const Syntax *call) {
    Datum arguments[MOST_BUILTIN_ARGUMENTS];
    for (int i = 0; i < MOST_BUILTIN_ARGUMENTS; i++)
        arguments[i] = i < call->count ? child(frame, call, i) : datum_none();
    return call->builtin->call(frame->host, arguments);
}

static Datum call_operator(Frame *frame, const Syntax *call) {
    const char *keywords[MAX_PARAMS];
    Arguments arguments = evaluate_arguments(frame, call, keywords);
    return host_call(frame->host, call->op, call->spelling, call->in_place, &arguments);
}

static Datum apply_to_operands(Frame *frame, const Syntax *node) {
    Datum a = child(frame, node, 0), b = node->count > 1 ? child(frame, node, 1) : datum_none();
    return node->kind == SYNTAX_MATH ? host_math(frame->host, node->op, TYPE_FLOAT, a, b)
                                     : host_symbol(frame->host, node->op, a, b);
}

// An opaque bool stays one, so that it need not be the same in every run.
static Datum evaluate_logic(Frame *frame, const Syntax *node) {
    Host *host = frame->host;
    Datum left = child(frame, node, 0);
    bool opaque = left.opaque && left.type == TYPE_BOOL, is_and = node->kind == SYNTAX_AND;
    if (node->kind == SYNTAX_NOT)
        return opaque ? host_symbol(host, OP_EQ, left, datum_int(0))
                      : datum_bool(!host_truth(host, left));
    if (opaque)
        return host_symbol(host, is_and ? OP_BITWISE_AND : OP_BITWISE_OR, left,
                           child(frame, node, 1));
    return host_truth(host, left) == is_and ? child(frame, node, 1) : left;
}

static Datum evaluate(Frame *frame, const Syntax *node) {
    switch (node->kind) {
    case SYNTAX_LITERAL:
        return node->literal;
    case SYNTAX_LOCAL:
        if (!(frame->bound >> node->local & 1))
            bug("%s reads %s, which has no value", frame->routine->name,
                frame->routine->parsed->names[node->local]);
        return frame->locals[node->local];
    case SYNTAX_LIST:
        return evaluate_list(frame, node);
    case SYNTAX_SLICE:
        return (Datum){TYPE_SLICE, 3, .items = evaluate_list(frame, node).items};
    case SYNTAX_COMPREHENSION:
        return evaluate_comprehension(frame, node);
    case SYNTAX_SUBSCRIPT:
        return evaluate_subscript(frame, node);
    case SYNTAX_SYMBOL:
    case SYNTAX_MATH:
        return apply_to_operands(frame, node);
    case SYNTAX_OPERATOR:
        return call_operator(frame, node);
    case SYNTAX_FUNCTION:
        return call_function(frame, node);
    case SYNTAX_BUILTIN:
        return call_builtin(frame, node);
    case SYNTAX_CONDITIONAL:
        return child(frame, node, host_truth(frame->host, child(frame, node, 0)) ? 1 : 2);
    case SYNTAX_AND:
    case SYNTAX_OR:
    case SYNTAX_NOT:
        return evaluate_logic(frame, node);
    default:
        bug("%s has a star or a keyword out of place", frame->routine->name);
    }
}

static bool execute(Frame *frame, const Syntax *node);

static bool execute_loop(Frame *frame, const Syntax *loop) {
    Datum list = list_from(frame, loop->children[1]);
    for (int i = 0; i < list.count; i++) {
        assign(frame, loop->children[0], list.items[i]);
        if (execute(frame, loop->children[2]))
            return true;
    }
    return false;
}

static void check_assertion(Frame *frame, const Syntax *node) {
    Host *host = frame->host;
    if (!host->holds)
        return;
    Datum condition = child(frame, node, 0);
    bool is_hosts = condition.opaque || condition.type == TYPE_TENSOR;
    if (!(is_hosts ? host->holds(host, condition) : host_truth(host, condition)))
        host->reject(host, node->children[1]->literal.word);
}

// Returns whether the function has returned.
static bool execute(Frame *frame, const Syntax *node) {
    switch (node->kind) {
    case SYNTAX_BLOCK:
        for (int i = 0; i < node->count; i++)
            if (execute(frame, node->children[i]))
                return true;
        return false;
    case SYNTAX_ASSIGN:
        assign(frame, node->children[0], child(frame, node, 1));
        return false;
    case SYNTAX_IF:
        node = node->children[host_truth(frame->host, child(frame, node, 0)) ? 1 : 2];
        return node && execute(frame, node);
    case SYNTAX_FOR:
        return execute_loop(frame, node);
    case SYNTAX_RETURN:
        frame->result = child(frame, node, 0);
        return true;
    case SYNTAX_ASSERT:
        check_assertion(frame, node);
        return false;
    default:
        evaluate(frame, node);
        return false;
    }
}

static void run(Frame *frame, Host *host, Routine *routine, const Datum *arguments) {
    const Parsed *parsed = routine_parsed(routine);
    frame->host = host;
    frame->routine = routine;
    frame->bound = 0;
    frame->result = datum_none();
    for (int slot = 0; slot < parsed->param_count; slot++) {
        bool omitted = arguments[slot].type == TYPE_NONE && parsed->defaults[slot];
        set_local(frame, slot, omitted ? evaluate(frame, parsed->defaults[slot]) : arguments[slot]);
    }
    execute(frame, parsed->body);
}

Datum expand_routine(Host *host, Routine *routine, const Datum *arguments) {
    Frame frame;
    run(&frame, host, routine, arguments);
    return frame.result;
}

Datum expand_composite(Host *host, OpId op, const Datum *arguments) {
    Datum slots[MAX_PARAMS];
    memcpy(slots, arguments, sizeof(Datum) * (size_t)OPS[op].param_count);
    if (!host_normalize(host, op, slots))
        host_reject(host, "%s does not take these arguments", OPS[op].name);
    return expand_routine(host, OPS[op].body, slots);
}

unsigned expand_recipe(Host *host, Routine *routine, Datum argument, OpId op, Datum *slots) {
    Frame frame;
    Datum arguments[MAX_PARAMS] = {argument};
    for (int slot = 1; slot < MAX_PARAMS; slot++)
        arguments[slot] = datum_none();
    run(&frame, host, routine, arguments);
    unsigned filled = 0;
    for (int local = 0; local < routine->parsed->local_count; local++) {
        int slot =
            frame.bound >> local & 1 ? op_param_named(op, routine->parsed->names[local]) : -1;
        if (slot >= 0) {
            slots[slot] = frame.locals[local];
            filled |= 1U << slot;
        }
    }
    return filled;
}
