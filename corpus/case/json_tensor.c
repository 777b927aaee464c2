#include "corpus/case/json_tensor.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "corpus/case/json_syntax.h"

#define EXACT_INTEGERS 0x1p53

enum { LONGEST_SHOWN = 40, MOST_LONG_FLOATS = 1 << 14 };

static bool starts_with_digit(const char *source) {
    return isdigit((unsigned char)source[*source == '-']);
}

static bool is_quoted_integer(const char *source) {
    if (*source != '"' || !starts_with_digit(source + 1))
        return false;
    const char *digits = source + 1 + (source[1] == '-');
    return digits[strspn(digits, "0123456789")] == '"';
}

// By the digits, since a double rounds 1.00000000000000000001 to a whole number.
static bool is_whole(const char *number) {
    const char *end = number + strspn(number, "-0123456789."), *last = end;
    const char *point = memchr(number, '.', (size_t)(end - number));
    point = point ? point : end;
    while (last > number && (last[-1] < '1' || last[-1] > '9'))
        last--;
    long decimals = last > point ? last - point - 1 : last - point;
    long exponent = *end == 'e' || *end == 'E' ? strtol(end + 1, NULL, 10) : 0;
    return last == number || decimals <= exponent;
}

const char *json_read_integer(const char *source, int64_t *value) {
    if (is_quoted_integer(source)) {
        errno = 0;
        *value = strtoll(source + 1, NULL, 10);
        return errno ? "is out of range" : NULL;
    }
    if (!starts_with_digit(source) || !is_whole(source))
        return "is not an integer";
    double number = strtod(source, NULL);
    if (fabs(number) >= EXACT_INTEGERS)
        return "is 2^53 or more in magnitude, where JSON tools lose digits: quote it as a string";
    *value = (int64_t)number;
    return NULL;
}

static bool is_special_float(const char *source) {
    static const char *const NAMES[] = {"nan", "inf", "infinity"};
    const char *name = source + (*source == '"');
    name += *name == '-' || *name == '+';
    ptrdiff_t length = json_skip_scalar(source) - (*source == '"') - name;
    for (int i = 0; i < COUNT_OF(NAMES); i++)
        if ((size_t)length == strlen(NAMES[i]) && strncasecmp(name, NAMES[i], (size_t)length) == 0)
            return true;
    return false;
}

static const char *read_float(const char *source, DType dtype, double *value) {
    bool finite = starts_with_digit(source) || is_quoted_integer(source);
    if (!finite && !is_special_float(source))
        return "is not a number";
    double number = strtod(source + (*source == '"'), NULL);
    *value = isnan(number) ? NAN : number;
    return finite && isinf(dtype_round(dtype, number)) ? "is out of range" : NULL;
}

typedef struct {
    const char *at;
    Tensor *tensor;
    int64_t filled;
    bool any_bools;
    Arena *arena;
    Diagnostic *diagnostic;
} DataReader;

// Returns NULL, or what is wrong with the element.
static const char *store_element(DataReader *reader) {
    Tensor *tensor = reader->tensor;
    const char *source = reader->at, *wrong = NULL;
    bool is_bool = *source == 't' || *source == 'f';
    if (is_bool && tensor->dtype != DTYPE_BOOL && !reader->any_bools)
        return "is not a number";
    if (dtype_is_float(tensor->dtype)) {
        double value = *source == 't';
        wrong = is_bool ? NULL : read_float(source, tensor->dtype, &value);
        tensor_set_float(tensor, reader->filled++, value);
        return wrong;
    }
    int64_t value = *source == 't';
    wrong = is_bool ? NULL : json_read_integer(source, &value);
    tensor_set_int(tensor, reader->filled++, value);
    if (!wrong && dtype_holds(tensor->dtype, value))
        return NULL;
    if (tensor->dtype == DTYPE_BOOL)
        return "is not true, false, 0 or 1";
    return wrong ? wrong : "is out of range";
}

static bool refuse_nesting(DataReader *reader, const JsonPath *path, const char *found) {
    return json_refuse(reader->diagnostic, path, "%s, which does not match the shape %s", found,
                       shape_text(reader->arena, &reader->tensor->shape));
}

static bool read_element(DataReader *reader, const JsonPath *path) {
    if (*reader->at == '[')
        return refuse_nesting(reader, path, "is a nested list");
    const char *end = json_skip_scalar(reader->at), *wrong = store_element(reader);
    if (wrong) {
        int shown = 0;
        while (reader->at + shown < end && shown < LONGEST_SHOWN &&
               isprint((unsigned char)reader->at[shown]))
            shown++;
        return json_refuse(reader->diagnostic, path, "%.*s%s %s (the dtype is %s)", shown,
                           reader->at, reader->at + shown < end ? "..." : "", wrong,
                           dtype_name(reader->tensor->dtype));
    }
    reader->at = end;
    return true;
}

// Counts the items of the array at `at`, and all the scalars within it.
static int64_t count_items(const char *at, int64_t *scalars) {
    int64_t items = 0;
    int open = 0;
    *scalars = 0;
    do {
        at = json_skip_space(at);
        bool scalar = *at != '[' && *at != ']' && *at != ',';
        items += open == 1 && (scalar || *at == '[');
        *scalars += scalar;
        open += (*at == '[') - (*at == ']');
        at = scalar ? json_skip_scalar(at) : at + 1;
    } while (open);
    return items;
}

// Reads `levels` of arrays, whose lengths must be `sizes`.
static bool read_nested(DataReader *reader, const int64_t *sizes, int levels,
                        const JsonPath *path) {
    reader->at = json_skip_space(reader->at);
    if (levels == 0)
        return read_element(reader, path);
    if (*reader->at != '[')
        return refuse_nesting(reader, path, "is not a list");
    int64_t scalars, items = count_items(reader->at, &scalars);
    if (items != *sizes)
        return refuse_nesting(reader, path,
                              arena_printf(reader->arena, "has length %lld", (long long)items));
    for (int64_t index = 0; index < items; index++) {
        reader->at = json_skip_space(reader->at) + 1; // the '[' or a ','
        if (!read_nested(reader, sizes + 1, levels - 1, JSON_ITEM(path, index)))
            return false;
    }
    reader->at = json_skip_space(reader->at + (items == 0)) + 1;
    return true;
}

bool json_read_data(Arena *arena, const char *source, bool any_bools, const JsonPath *path,
                    Tensor *tensor, Diagnostic *diagnostic) {
    int64_t scalars, count = tensor_count(tensor);
    count_items(source, &scalars);
    if (scalars != count) // before the shape is trusted with memory
        return json_refuse(diagnostic, path, "has %lld element%s, but the shape %s needs %lld",
                           (long long)scalars, scalars == 1 ? "" : "s",
                           shape_text(arena, &tensor->shape), (long long)count);
    *tensor = tensor_new(arena, tensor->dtype, &tensor->shape);
    DataReader reader = {source, tensor, 0, any_bools, arena, diagnostic};
    if (*source == '[' && *json_skip_space(source + 1) != '[')
        return read_nested(&reader, &count, 1, path);
    return read_nested(&reader, tensor->shape.dims, tensor->shape.rank, path);
}

void json_print_integer(Text *text, int64_t value) {
    const char *quote = fabs((double)value) >= EXACT_INTEGERS ? "\"" : "";
    text_add(text, quote);
    text_add_int(text, value);
    text_add(text, quote);
}

// With `is_short`, the digits give the value only once they are rounded to its dtype.
static void print_float(Text *text, double value, bool is_short) {
    if (is_short && isfinite(value) && value != trunc(value))
        text_printf(text, "%.*g", FLT_DECIMAL_DIG, value);
    else if (isfinite(value))
        text_add_double(text, value);
    else
        text_add(text, isnan(value) ? "\"nan\"" : value < 0 ? "\"-inf\"" : "\"inf\"");
}

void json_print_data(Text *text, const Tensor *tensor) {
    bool is_short = tensor->dtype != DTYPE_FLOAT64 && tensor_count(tensor) > MOST_LONG_FLOATS;
    text_add_char(text, '[');
    for (int64_t at = 0, count = tensor_count(tensor); at < count; at++) {
        text_add(text, at ? ", " : "");
        if (dtype_is_float(tensor->dtype))
            print_float(text, tensor_float(tensor, at), is_short);
        else if (tensor->dtype == DTYPE_BOOL && tensor_int(tensor, at) <= 1)
            text_add(text, tensor_int(tensor, at) ? "true" : "false");
        else // any other bool byte shows as it is, and so will not load
            json_print_integer(text, tensor_int(tensor, at));
    }
    text_add_char(text, ']');
}
