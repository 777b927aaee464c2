#include "backends/compiler/emit_device.h"

#include "backends/compiler/c_printer.h"

typedef struct {
    CPrinter printer; // first, so that its callbacks can find the rest
    const DeviceDialect *dialect;
    const Loops *loops;
    DeviceProgram program;
    const Term *updated; // the element that is being swapped
} Emitter;

static void print_slot(CPrinter *printer, const Term *scalar) {
    c_print_numbered(printer, "s", scalar->slot, "");
}

static void print_pointer(const Emitter *emitter, const Term *load) {
    c_print_numbered(&emitter->printer, "b", load->integer, "");
    if (load->element != emitter->loops->buffers[load->integer])
        text_printf(emitter->printer.text, "_%s", dtype_name(load->element));
}

static void print_element(CPrinter *printer, const Term *load) {
    const Emitter *emitter = (Emitter *)printer;
    if (load == emitter->updated) {
        c_print_text(printer, "seen.lanes[lane]");
        return;
    }
    print_pointer(emitter, load);
    c_print(printer, "[@0]", load->args);
}

static Text *new_line(const CPrinter *printer, int depth) {
    c_print_text(printer, "\n");
    c_print_indent(printer, depth);
    return printer->text;
}

// One compare-and-swap loop serves every dtype. It starts from a guess, since a plain read would
// race with other threads' swaps.
static void print_swap_loop(CPrinter *printer, const Line *line, int depth) {
    Emitter *emitter = (Emitter *)printer;
    int width = DTYPES[line->target->element].size, lanes = width < 4 ? 4 / width : 1;
    const char *global = emitter->dialect->global, *type = c_dialect_type(line->target->element);
    const char *word = emitter->dialect->atomics[width == 8].word;
    emitter->program.uses_wide_atomics |= width == 8;
    emitter->program.uses_narrow_atomics |= width < 4;
    c_print_text(printer, "{");
    text_printf(new_line(printer, depth + 1), "%s%s *at = &", global, type);
    print_element(printer, line->target);
    c_print_text(printer, ";");
    text_printf(new_line(printer, depth + 1), "int lane = (unsigned long)at / %d %% %d;", width,
                lanes);
    text_printf(new_line(printer, depth + 1), "union { %s word; %s lanes[%d]; } seen, next;", word,
                type, lanes);
    text_printf(new_line(printer, depth + 1), "%s found = 0;", word);
    text_add(new_line(printer, depth + 1), "do {");
    text_add(new_line(printer, depth + 2), "seen.word = next.word = found;");
    text_add(new_line(printer, depth + 2), "next.lanes[lane] = ");
    emitter->updated = line->target;
    c_print(printer, "@0;", &line->value);
    emitter->updated = NULL;
    text_printf(new_line(printer, depth + 2),
                "found = %s((%s%s *)(at - lane), seen.word, next.word);",
                emitter->dialect->atomics[width == 8].compare_and_swap, global, word);
    text_add(new_line(printer, depth + 1), "} while (found != seen.word);");
    text_add(new_line(printer, depth), "}\n");
}

// Every thread of a total aims at one element. Of those that try to swap it at once only one
// succeeds, so a large mask would cost its size times the threads that the device holds.
static void print_update(CPrinter *printer, const Line *line, int depth) {
    Emitter *emitter = (Emitter *)printer;
    const DeviceDialect *dialect = emitter->dialect;
    if (line->target->element != DTYPE_INT64 || !term_applies(line->value, FN_ADD) ||
        line->value->args[0] != line->target) {
        print_swap_loop(printer, line, depth);
        return;
    }
    emitter->program.uses_wide_atomics = true;
    const char *word = dialect->atomics[1].word;
    text_printf(printer->text, "%s((%s%s *)&", dialect->wide_add, dialect->global, word);
    print_element(printer, line->target);
    text_printf(printer->text, ", (%s)", word);
    c_print(printer, "@1);\n", line->value->args);
}

static void emit_parameters(Emitter *emitter, const KernelParameters *parameters) {
    Text *text = emitter->printer.text;
    for (int i = 0; i < parameters->element_count; i++) {
        const Term *element = parameters->elements[i];
        text_printf(text, "%s%s%s *", i ? ", " : "", emitter->dialect->global,
                    c_dialect_type(element->element));
        print_pointer(emitter, element);
        emitter->printer.uses_float64 |= element->element == DTYPE_FLOAT64;
    }
    for (int i = 0; i < parameters->scalar_count; i++)
        text_printf(text, ", %s s%d", c_dialect_type(parameters->scalars[i]->type),
                    parameters->scalars[i]->slot);
}

static void emit_kernel(Emitter *emitter, const Kernel *kernel) {
    Arena *arena = emitter->loops->terms->arena;
    DeviceProgram *program = &emitter->program;
    CPrinter *printer = &emitter->printer;
    DeviceKernel emitted = {
        arena_printf(arena, "%s_%d", NODE_KINDS[kernel->origin->kind].name, program->kernel_count),
        kernel->count, grid_parameters(arena, kernel)};
    text_printf(printer->text, "%svoid %s(", emitter->dialect->kernel, emitted.name);
    emit_parameters(emitter, &emitted.parameters);
    c_print(printer, ") {\n  long @0 = ", &kernel->position);
    text_printf(printer->text, "%s;\n", emitter->dialect->thread);
    c_print_lines(printer, &kernel->body, 1);
    c_print_text(printer, "}\n");
    ARENA_PUSH(arena, program->kernels, program->kernel_count, emitted);
}

DeviceProgram emit_device(const Loops *loops, const DeviceDialect *dialect) {
    Text kernels = {loops->terms->arena}, whole = kernels;
    Emitter emitter = {{&kernels, print_slot, print_element, print_update, true}, dialect, loops};
    for (int i = 0; i < loops->step_count; i++)
        if (loops->steps[i].kernel)
            emit_kernel(&emitter, loops->steps[i].kernel);
    DeviceProgram program = emitter.program;
    program.helpers = emitter.printer.helpers;
    program.uses_float64 = emitter.printer.uses_float64;
    text_add(&whole, dialect->opening);
    text_add(&whole, program.uses_float64 ? dialect->float64 : "");
    text_add(&whole, program.uses_wide_atomics ? dialect->wide_atomics : "");
    for (const MathReplacement *each = dialect->replacements; each && each->name; each++)
        c_math_replace(&whole, &program.helpers.math, each, dialect->helper);
    if (dialect->overloads_math)
        c_math_alias(&whole, &program.helpers.math);
    c_dialect_helpers(&whole, &program.helpers, dialect->helper);
    text_add(&whole, text_string(&kernels));
    text_add(&whole, dialect->closing);
    program.text = text_string(&whole);
    return program;
}
