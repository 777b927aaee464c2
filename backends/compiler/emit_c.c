// Prints the loop IR as C: a function for each kernel, and `run`, which takes the steps.
#include "backends/compiler/emit_c.h"

#include <ctype.h>
#include <string.h>

#include "backends/compiler/c_dialect.h"

typedef struct {
    Text kernels, steps;
    Text *text; // one of those
    Helpers helpers;
    int kernel_count;
} Emitter;

static void add(Emitter *emitter, const char *string) {
    text_add(emitter->text, string);
}

static void add_numbered(Emitter *emitter, const char *before, int64_t number, const char *after) {
    add(emitter, before);
    text_add_int(emitter->text, number);
    add(emitter, after);
}

static void emit_term(Emitter *emitter, const Term *term);

// Copies the pattern, with the terms for @0, @1 and @2.
static void emit(Emitter *emitter, const char *pattern, Term *const *terms) {
    for (const char *mark; (mark = strchr(pattern, '@')); pattern = mark + 2) {
        text_add_bytes(emitter->text, pattern, (size_t)(mark - pattern));
        emit_term(emitter, terms[mark[1] - '0']);
    }
    add(emitter, pattern);
}

static void emit_cast(Emitter *emitter, DType type) {
    add(emitter, "(");
    add(emitter, c_dialect_type(type));
    add(emitter, ")");
}

static void emit_application(Emitter *emitter, const Term *term) {
    DType over = term->args[0]->type;
    const char *pattern = c_dialect_function(term->function, over, &emitter->helpers);
    if (!pattern)
        bug("C has no %s of %s", FUNCTION_NAMES[term->function], dtype_name(over));
    bool calls_in_double = over == DTYPE_FLOAT32 && term->type == over && isalpha(pattern[0]);
    if (term->function == FN_CONVERT || calls_in_double)
        emit_cast(emitter, term->type);
    emit(emitter, pattern, term->args);
}

static void emit_element(Emitter *emitter, const Term *load) {
    add_numbered(emitter, "b[", load->integer, "].");
    add(emitter, c_dialect_member(load->element));
    emit(emitter, "[@0]", load->args);
}

static void emit_constant(Emitter *emitter, const Term *term) {
    if (term->type != DTYPE_INT64)
        c_dialect_number(emitter->text, term->type, term->real, &emitter->helpers);
    else if (term->integer == INT64_MIN)
        add_numbered(emitter, "(", INT64_MIN + 1, "L - 1)");
    else
        add_numbered(emitter, "", term->integer, "L");
}

static void emit_term(Emitter *emitter, const Term *term) {
    if (term->slot != NO_SLOT) {
        add_numbered(emitter, "s[", term->slot, "].");
        add(emitter, c_dialect_member(term->type));
    } else if (term->kind == TERM_CONSTANT) {
        emit_constant(emitter, term);
    } else if (term->kind == TERM_APPLY) {
        emit_application(emitter, term);
    } else if (term->kind == TERM_LOAD) {
        if (dtype_is_integer(term->element) && term->element != DTYPE_INT64)
            emit_cast(emitter, DTYPE_INT64);
        emit_element(emitter, term);
    } else {
        add_numbered(emitter, term->kind == TERM_INDEX ? "i" : "v", term->integer, "");
    }
}

static void indent(Emitter *emitter, int depth) {
    for (int i = 0; i < depth; i++)
        add(emitter, "  ");
}

static void emit_block(Emitter *emitter, const Block *block, int depth);

static void emit_line(Emitter *emitter, const Line *line, int depth) {
    Term *const parts[] = {line->target, line->value};
    indent(emitter, depth);
    switch (line->kind) {
    case LINE_DEFINE:
        add(emitter, c_dialect_type(line->target->type));
        emit(emitter, " @0 = @1;\n", parts);
        break;
    case LINE_ASSIGN:
        emit(emitter, "@0 = @1;\n", parts);
        break;
    case LINE_STORE:
    case LINE_UPDATE:
        emit_element(emitter, line->target);
        emit(emitter, " = @1;\n", parts);
        break;
    case LINE_LOOP:
        emit(emitter, "for (long @0 = 0; @0 < @1; @0++) ", parts);
        emit_block(emitter, line->body, depth);
        break;
    }
}

static void emit_block(Emitter *emitter, const Block *block, int depth) {
    add(emitter, "{\n");
    for (int i = 0; i < block->count; i++)
        emit_line(emitter, &block->lines[i], depth + 1);
    indent(emitter, depth);
    add(emitter, "}\n");
}

// Nested loops, which are not entered at all if an inner one is empty.
static void emit_domain(Emitter *emitter, const Kernel *kernel) {
    if (kernel->rank > 1)
        emit(emitter, "  long @0 = 0;\n", &kernel->position);
    if (kernel->rank > 1 && !term_is_constant(kernel->count))
        emit(emitter, "  if (!@0) return;\n", &kernel->count);
    for (int axis = 0; axis < kernel->rank; axis++) {
        Term *const parts[] = {kernel->point[axis], kernel->extents[axis], kernel->position};
        bool innermost = axis == kernel->rank - 1;
        emit(emitter, "  for (long @0 = 0; @0 < @1; @0++", parts);
        emit(emitter, !innermost ? ")\n" : axis ? ", @2++) " : ") ", parts);
    }
}

static void emit_kernel(Emitter *emitter, const Kernel *kernel) {
    const char *name = NODE_KINDS[kernel->origin->kind].name;
    int number = emitter->kernel_count++;
    add_numbered(emitter, name, number, "(b, s);\n");
    emitter->text = &emitter->kernels;
    add(emitter, "static void ");
    add_numbered(emitter, name, number, "(Buffer *b, Scalar *s) ");
    if (kernel->rank) {
        add(emitter, "{\n");
        emit_domain(emitter, kernel);
    }
    emit_block(emitter, &kernel->body, kernel->rank != 0);
    add(emitter, kernel->rank ? "}\n" : "");
    emitter->text = &emitter->steps;
}

static void emit_bytes(Emitter *emitter, const Tensor *constant) {
    static const char DIGITS[] = "0123456789abcdef";
    const unsigned char *bytes = constant->data;
    for (size_t i = 0, size = tensor_bytes(constant); i < size; i++)
        text_add_bytes(emitter->text,
                       (char[]){'\\', 'x', DIGITS[bytes[i] >> 4], DIGITS[bytes[i] & 15]}, 4);
}

static void emit_step(Emitter *emitter, const Step *step) {
    indent(emitter, 1);
    switch (step->kind) {
    case STEP_COMPUTE:
        emit(emitter, "@0 = ", &step->value);
        emit_application(emitter, step->value);
        add(emitter, ";\n");
        break;
    case STEP_READ:
        emit(emitter, "@0 = @1;\n", (Term *[]){step->symbol, step->value});
        break;
    case STEP_ALLOCATE:
        add_numbered(emitter, "allocate(host, ", step->buffer, ", ");
        emit(emitter, "@0);\n", &step->value);
        break;
    case STEP_EMBED:
        add_numbered(emitter, "embed(host, ", step->buffer, ", \"");
        emit_bytes(emitter, step->constant);
        add(emitter, "\");\n");
        break;
    case STEP_KERNEL:
        emit_kernel(emitter, step->kernel);
        break;
    case STEP_RELEASE:
        add_numbered(emitter, "release(host, ", step->buffer, ");\n");
        break;
    }
}

const char *emit_c(const Loops *loops) {
    Arena *arena = loops->terms->arena;
    Emitter emitter = {{arena}, {arena}, &emitter.steps};
    add(&emitter, "void run(void *host, Buffer *b, Scalar *s) {\n");
    for (int i = 0; i < loops->step_count; i++)
        emit_step(&emitter, &loops->steps[i]);
    add(&emitter, "}\n");
    Text whole = {arena};
    c_dialect_prelude(&whole, emitter.helpers);
    text_add(&whole, text_string(&emitter.kernels));
    text_add(&whole, text_string(&emitter.steps));
    return text_string(&whole);
}
