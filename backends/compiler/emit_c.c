// Prints the loop IR as C: a function for each kernel, and one that takes the steps.
#include "backends/compiler/emit_c.h"

#include "backends/compiler/c_printer.h"

static const char TYPES[] =
    "typedef union { void *p; unsigned char *u8; signed char *i8; short *i16; int *i32; "
    "long *i64; float *f32; double *f64; } Buffer;\n"
    "typedef union { long i64; float f32; double f64; } Scalar;\n"
    "typedef struct { void (*allocate)(void *, int, long), (*embed)(void *, int, const char *), "
    "(*release)(void *, int), (*launch)(void *, int), (*fetch)(void *, int); } Host;\n";

typedef struct {
    CPrinter printer; // prints into `kernels` or `steps`
    Text kernels, steps;
    bool launches;
    int kernel_count;
} Emitter;

static void print_slot(CPrinter *printer, const Term *scalar) {
    c_print_numbered(printer, "s[", scalar->slot, "].");
    c_print_text(printer, c_dialect_member(scalar->type));
}

static void print_element(CPrinter *printer, const Term *load) {
    c_print_numbered(printer, "b[", load->integer, "].");
    c_print_text(printer, c_dialect_member(load->element));
    c_print(printer, "[@0]", load->args);
}

// Nested loops, which are not entered at all if an inner one is empty.
static void emit_domain(CPrinter *printer, const Kernel *kernel) {
    if (kernel->rank > 1)
        c_print(printer, "  long @0 = 0;\n", &kernel->position);
    if (kernel->rank > 1 && !term_is_constant(kernel->count))
        c_print(printer, "  if (!@0) return;\n", &kernel->count);
    for (int axis = 0; axis < kernel->rank; axis++) {
        Term *const parts[] = {kernel->point[axis], kernel->extents[axis], kernel->position};
        bool innermost = axis == kernel->rank - 1;
        c_print(printer, "  for (long @0 = 0; @0 < @1; @0++", parts);
        c_print(printer, !innermost ? ")\n" : axis ? ", @2++) " : ") ", parts);
    }
}

static void emit_kernel(Emitter *emitter, const Kernel *kernel) {
    CPrinter *printer = &emitter->printer;
    const char *name = NODE_KINDS[kernel->origin->kind].name;
    int number = emitter->kernel_count++;
    if (emitter->launches) {
        c_print_numbered(printer, "h->launch(h, ", number, ");\n");
        return;
    }
    c_print_numbered(printer, name, number, "(b, s);\n");
    printer->text = &emitter->kernels;
    c_print_text(printer, "static void ");
    c_print_numbered(printer, name, number, "(Buffer *b, Scalar *s) ");
    if (kernel->rank) {
        c_print_text(printer, "{\n");
        emit_domain(printer, kernel);
    }
    c_print_block(printer, &kernel->body, kernel->rank != 0);
    c_print_text(printer, kernel->rank ? "}\n" : "");
    printer->text = &emitter->steps;
}

static void emit_bytes(Text *text, const Tensor *constant) {
    static const char DIGITS[] = "0123456789abcdef";
    const unsigned char *bytes = constant->data;
    for (size_t i = 0, size = tensor_bytes(constant); i < size; i++)
        text_add_bytes(text, (char[]){'\\', 'x', DIGITS[bytes[i] >> 4], DIGITS[bytes[i] & 15]}, 4);
}

static void emit_step(Emitter *emitter, const Step *step) {
    CPrinter *printer = &emitter->printer;
    Term *const parts[] = {step->symbol, step->value};
    c_print_indent(printer, 1);
    switch (step->kind) {
    case STEP_COMPUTE:
        c_print(printer, "@1 = ", parts);
        c_print_application(printer, step->value);
        c_print_text(printer, ";\n");
        break;
    case STEP_READ:
        if (emitter->launches)
            c_print_numbered(printer, "h->fetch(h, ", step->value->integer, "); ");
        c_print(printer, "@0 = @1;\n", parts);
        break;
    case STEP_ALLOCATE:
        c_print_numbered(printer, "h->allocate(h, ", step->buffer, ", ");
        c_print(printer, "@1);\n", parts);
        break;
    case STEP_EMBED:
        c_print_numbered(printer, "h->embed(h, ", step->buffer, ", \"");
        emit_bytes(printer->text, step->constant);
        c_print_text(printer, "\");\n");
        break;
    case STEP_SWEEP:
        c_print(printer, "for (@0 = 1; @0 < @1; @0 *= 2) ", parts);
        // fall through
    case STEP_KERNEL:
        emit_kernel(emitter, step->kernel);
        break;
    case STEP_RELEASE:
        c_print_numbered(printer, "h->release(h, ", step->buffer, ");\n");
        break;
    }
}

static const char *emit(Arena *arena, const Loops *const *programs, int count, bool launches) {
    Emitter emitter = {{&emitter.steps, print_slot, print_element}, {arena}, {arena}, launches};
    for (int number = 0; number < count; number++) {
        if (!programs[number])
            continue;
        c_print_numbered(&emitter.printer, "void run", number,
                         "(Host *h, Buffer *b, Scalar *s) {\n");
        for (int i = 0; i < programs[number]->step_count; i++)
            emit_step(&emitter, &programs[number]->steps[i]);
        c_print_text(&emitter.printer, "}\n");
    }
    Text whole = {arena};
    text_add(&whole, TYPES);
    c_math_declare(&whole, &emitter.printer.helpers.math);
    c_dialect_helpers(&whole, &emitter.printer.helpers, "static ");
    text_add(&whole, text_string(&emitter.kernels));
    text_add(&whole, text_string(&emitter.steps));
    return text_string(&whole);
}

const char *emit_c(const Loops *loops) {
    return emit(loops->terms->arena, &loops, 1, false);
}

const char *emit_c_many(Arena *arena, const Loops *const *programs, int count) {
    return emit(arena, programs, count, false);
}

const char *emit_c_host(const Loops *loops) {
    return emit(loops->terms->arena, &loops, 1, true);
}
