#include "corpus/library/builtins.h"

#include <math.h>

#include "corpus/library/calls.h"

#define BUILTIN(name) static Datum name(Host *host __attribute__((unused)), const Datum *args)

static Datum of_type(Host *host, Datum datum, Type type) {
    if (datum.type != type)
        host_reject(host, "%s is needed",
                    type == TYPE_TENSOR ? "a tensor"
                    : type == TYPE_LIST ? "a tuple"
                                        : "a string");
    return datum;
}

// Of a tensor, of a dtype, or as torch.tensor would store a scalar.
static DType dtype_of(Datum datum) {
    return datum.type == TYPE_BOOL    ? DTYPE_BOOL
           : datum.type == TYPE_INT   ? DTYPE_INT64
           : datum.type == TYPE_FLOAT ? DTYPE_FLOAT32
                                      : datum.dtype;
}

BUILTIN(shape) {
    return host_apply(host, OP_SHAPE, SPELL_SYMBOL, false,
                      DATA(of_type(host, args[0], TYPE_TENSOR)));
}

BUILTIN(size) {
    Datum dim = datum_int(host_integer(host, args[1]));
    return host_apply(host, OP_SIZE, SPELL_SYMBOL, false,
                      (Datum[]){of_type(host, args[0], TYPE_TENSOR), dim});
}

BUILTIN(rank) {
    return datum_int(of_type(host, args[0], TYPE_TENSOR).count);
}

BUILTIN(dtype) {
    return datum_dtype(dtype_of(args[0]));
}

BUILTIN(length) {
    return datum_int(of_type(host, args[0], TYPE_LIST).count);
}

BUILTIN(range) {
    bool has_start = args[1].type != TYPE_NONE;
    __int128 start = has_start ? host_integer(host, args[0]) : 0,
             stop = host_integer(host, args[has_start]);
    __int128 step = args[2].type == TYPE_NONE ? 1 : host_integer(host, args[2]);
    if (step == 0)
        host_reject(host, "a step is 0");
    __int128 count = (stop - start + step - (step > 0 ? 1 : -1)) / step;
    count = count < 0 ? 0 : count > INT32_MAX ? INT32_MAX : count;
    Datum *items = host_items(host, (int64_t)count);
    for (int i = 0; i < count; i++)
        items[i] = datum_int((int64_t)(start + i * step));
    return datum_list(items, (int)count);
}

BUILTIN(slice) {
    return (Datum){TYPE_SLICE, 3, .items = arena_copy(host->arena, args, 3 * sizeof *args)};
}

BUILTIN(is) {
    return args[0].type == args[1].type ? host_equal(host, args[0], args[1]) : datum_bool(false);
}

BUILTIN(position) {
    Datum list = of_type(host, args[0], TYPE_LIST);
    for (int i = 0; i < list.count; i++)
        if (host_truth(host, host_equal(host, list.items[i], args[1])))
            return datum_int(i);
    return datum_int(-1);
}

BUILTIN(in) {
    return datum_bool(position(host, (Datum[]){args[1], args[0]}).integer >= 0);
}

BUILTIN(characters) {
    const char *word = of_type(host, args[0], TYPE_WORD).word;
    Datum *items = host_items(host, (int64_t)strlen(word));
    int count = 0;
    for (; word[count]; count++)
        items[count] = (Datum){TYPE_WORD, .word = arena_string(host->arena, word + count, 1)};
    return datum_list(items, count);
}

BUILTIN(code_point) {
    return datum_int(*of_type(host, args[0], TYPE_WORD).word);
}

static Datum extreme(Host *host, OpId op, const Datum *args) {
    bool floats = args[0].type == TYPE_FLOAT || args[1].type == TYPE_FLOAT;
    return host_math(host, op, floats ? TYPE_FLOAT : TYPE_INT, args[0], args[1]);
}

BUILTIN(least) {
    return extreme(host, OP_MINIMUM, args);
}

BUILTIN(most) {
    return extreme(host, OP_MAXIMUM, args);
}

BUILTIN(to_int) {
    if (datum_is_integral(args[0]) && !args[0].opaque)
        return datum_int(args[0].integer);
    return args[0].type == TYPE_INT ? args[0]
                                    : host_math(host, OP_LONG, TYPE_INT, args[0], datum_none());
}

BUILTIN(to_float) {
    return args[0].type == TYPE_FLOAT
               ? args[0]
               : host_math(host, OP_DOUBLE, TYPE_FLOAT, args[0], datum_none());
}

BUILTIN(is_tensor) {
    return datum_bool(args[0].type == TYPE_TENSOR);
}

BUILTIN(is_list) {
    return datum_bool(args[0].type == TYPE_LIST);
}

BUILTIN(is_word) {
    return datum_bool(args[0].type == TYPE_WORD);
}

BUILTIN(is_float) {
    return datum_bool(dtype_is_float(dtype_of(args[0])));
}

BUILTIN(is_half) {
    return datum_bool(dtype_is_half(dtype_of(args[0])));
}

BUILTIN(is_bool) {
    return datum_bool(dtype_of(args[0]) == DTYPE_BOOL);
}

BUILTIN(item_size) {
    return datum_int((int64_t)dtype_size(dtype_of(args[0])));
}

BUILTIN(largest) {
    const DTypeInfo *info = &DTYPES[dtype_of(args[0])];
    return info->precision ? datum_float(info->largest) : datum_int(info->max);
}

BUILTIN(lowest) {
    const DTypeInfo *info = &DTYPES[dtype_of(args[0])];
    return info->precision ? datum_float(-info->largest) : datum_int(info->min);
}

BUILTIN(epsilon) {
    return datum_float(ldexp(1, 1 - DTYPES[dtype_of(args[0])].precision));
}

BUILTIN(smallest_normal) {
    return datum_float(DTYPES[dtype_of(args[0])].smallest_normal);
}

static const Builtin BUILTINS[] = {
    {".shape", shape},
    {".shape[]", size},
    {".dim", rank},
    {".dtype", dtype},
    {"len", length},
    {"range", range},
    {"slice", slice},
    {"is", is},
    {"in", in},
    {"position", position},
    {"characters", characters},
    {"ord", code_point},
    {"min", least},
    {"max", most},
    {"int", to_int},
    {"float", to_float},
    {"is_tensor", is_tensor},
    {"is_list", is_list},
    {"is_word", is_word},
    {"is_float", is_float},
    {"is_half", is_half},
    {"is_bool", is_bool},
    {"item_size", item_size},
    {"largest", largest},
    {"lowest", lowest},
    {"epsilon", epsilon},
    {"smallest_normal", smallest_normal},
};

const Builtin *builtin_named(const char *name) {
    for (int i = 0; i < COUNT_OF(BUILTINS); i++)
        if (word_is(BUILTINS[i].name, name))
            return &BUILTINS[i];
    return NULL;
}
