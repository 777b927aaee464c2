#include "backends/compiler/c_math.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *name;
    int arity;
    const char *body; // over `x` and `y`; NULL for one of libm
    const void *addresses[2];
} CFunction;

// clang-format off
#define OF_LIBM(name, arity) {#name, arity, NULL, {name, name##f}}
// clang-format on

// A function with a body stands after those with one that it calls.
static const CFunction FUNCTIONS[] = {
    OF_LIBM(fabs, 1),
    OF_LIBM(floor, 1),
    OF_LIBM(ceil, 1),
    OF_LIBM(trunc, 1),
    OF_LIBM(rint, 1),
    OF_LIBM(fmod, 2),
    OF_LIBM(copysign, 2),
    OF_LIBM(pow, 2),
    OF_LIBM(atan2, 2),
    {"least", 2, "  if (y < x || y != y) x = y;\n  return x;\n"},
    {"greatest", 2, "  if (y > x || y != y) x = y;\n  return x;\n"},
    {"modulo", 2,
     "  @T rest = fmod@f(x, y);\n"
     "  return rest != 0 && (y < 0) != (rest < 0) ? rest + y : rest;\n"},
    // Where the last bit decides which whole number comes out.
    {"quotient", 2, "  return x / y;\n"},
    // Division by way of the exact remainder, as Python and PyTorch do it.
    {"floor_div", 2,
     "  if (y == 0) return x / y;\n"
     "  @T rest = fmod@f(x, y), q = quotient@f(x - rest, y);\n"
     "  if (rest != 0 && (y < 0) != (rest < 0)) q -= 1;\n"
     "  if (q == 0) return copysign@f(q, x / y);\n"
     "  @T whole = floor@f(q);\n"
     "  return q - whole > 0.5f ? whole + 1 : whole;\n"},
#define LIBM(id, name, ...) OF_LIBM(name, 1),
#define WRITTEN(id, name, triton, onnx, body) {"own_" #name, 1, body},
#include "backends/compiler/functions.def"
};

_Static_assert(sizeof FUNCTIONS / sizeof *FUNCTIONS <= FUNCTION_COUNT, "a MathSet holds them all");

static int function_named(const char *name, size_t length) {
    for (int i = 0; i < COUNT_OF(FUNCTIONS); i++)
        if (FUNCTIONS[i].name[0] == name[0] && strncmp(FUNCTIONS[i].name, name, length) == 0 &&
            !FUNCTIONS[i].name[length])
            return i;
    return -1;
}

static bool continues_name(char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_';
}

void c_math_use(MathSet *used, const char *pattern, bool single) {
    for (const char *end = pattern; (end = strstr(end, "@f(")); end++) {
        const char *name = end;
        while (name > pattern && continues_name(name[-1]))
            name--;
        int found = function_named(name, (size_t)(end - name));
        if (found < 0)
            bug("C has no function %.*s", (int)(end - name), name);
        bool is_new = !used->has[single][found];
        used->has[single][found] = true;
        if (is_new && FUNCTIONS[found].body)
            c_math_use(used, FUNCTIONS[found].body, single);
    }
}

static void add_typed(Text *text, const char *pattern, bool single) {
    for (const char *mark; (mark = strchr(pattern, '@')); pattern = mark + 2) {
        text_add_bytes(text, pattern, (size_t)(mark - pattern));
        text_add(text, mark[1] == 'T' ? (single ? "float" : "double") : single ? "f" : "");
    }
    text_add(text, pattern);
}

static void add_head(Text *text, const char *qualifier, const CFunction *function, bool single) {
    text_add(text, qualifier);
    add_typed(text, "@T ", single);
    text_add(text, function->name);
    add_typed(text, function->arity == 1 ? "@f(@T x)" : "@f(@T x, @T y)", single);
}

static void add_definition(Text *text, const char *qualifier, const CFunction *function,
                           bool single) {
    add_head(text, qualifier, function, single);
    text_add(text, " {\n");
    add_typed(text, function->body, single);
    text_add(text, "}\n");
}

void c_math_define(Text *text, const MathSet *used, const char *qualifier) {
    for (int single = 0; single < 2; single++)
        for (int i = 0; i < COUNT_OF(FUNCTIONS); i++)
            if (used->has[single][i] && FUNCTIONS[i].body)
                add_definition(text, qualifier, &FUNCTIONS[i], single);
}

// float32 comes first, while the name without an "f" still means the built-in function.
void c_math_replace(Text *text, MathSet *used, const MathReplacement *replacement,
                    const char *qualifier) {
    int found = function_named(replacement->name, strlen(replacement->name));
    CFunction own = {arena_printf(text->arena, "bounded_%s", replacement->name),
                     FUNCTIONS[found].arity, replacement->body};
    for (int single = 1; single >= 0; single--) {
        if (!used->has[single][found])
            continue;
        used->has[single][found] = false;
        add_definition(text, qualifier, &own, single);
        const char *name = arena_printf(text->arena, "%s%s", replacement->name, single ? "f" : "");
        text_printf(text, "#undef %s\n#define %s bounded_%s\n", name, name, name);
    }
}

void c_math_declare(Text *text, const MathSet *used) {
    for (int single = 0; single < 2; single++) {
        for (int i = 0; i < COUNT_OF(FUNCTIONS); i++) {
            if (!used->has[single][i] || FUNCTIONS[i].body)
                continue;
            add_head(text, "extern ", &FUNCTIONS[i], single);
            text_add(text, ";\n");
        }
    }
}

void c_math_alias(Text *text, const MathSet *used) {
    for (int i = 0; i < COUNT_OF(FUNCTIONS); i++)
        if (used->has[true][i] && !FUNCTIONS[i].body)
            text_printf(text, "#define %sf %s\n", FUNCTIONS[i].name, FUNCTIONS[i].name);
}

const void *c_math_address(const char *name, size_t length) {
    int found = function_named(name, length);
    bool single = found < 0 && length > 1 && name[length - 1] == 'f';
    if (single)
        found = function_named(name, length - 1);
    return found < 0 ? NULL : FUNCTIONS[found].addresses[single];
}
