#include "backends/compiler/c_printer.h"

#include <string.h>

void c_print_numbered(const CPrinter *printer, const char *before, int64_t number,
                      const char *after) {
    c_print_text(printer, before);
    text_add_int(printer->text, number);
    c_print_text(printer, after);
}

void c_print_indent(const CPrinter *printer, int depth) {
    for (int i = 0; i < depth; i++)
        c_print_text(printer, "  ");
}

static void print_term(CPrinter *printer, const Term *term);

void c_print(CPrinter *printer, const char *pattern, Term *const *terms) {
    for (const char *mark; (mark = strchr(pattern, '@')); pattern = mark + 2) {
        text_add_bytes(printer->text, pattern, (size_t)(mark - pattern));
        if (mark[1] != 'f')
            print_term(printer, terms[mark[1] - '0']);
        else if (terms[0]->type == DTYPE_FLOAT32)
            text_add_char(printer->text, 'f');
    }
    c_print_text(printer, pattern);
}

static void print_cast(const CPrinter *printer, DType type) {
    c_print_text(printer, "(");
    c_print_text(printer, c_dialect_type(type));
    c_print_text(printer, ")");
}

void c_print_application(CPrinter *printer, const Term *term) {
    DType over = term->args[0]->type;
    const char *pattern = c_dialect_function(term->function, over, &printer->helpers);
    if (!pattern)
        bug("C has no %s of %s", FUNCTION_NAMES[term->function], dtype_name(over));
    if (printer->overflow_undefined && over == DTYPE_INT64 && c_dialect_wrapping(term->function))
        pattern = c_dialect_wrapping(term->function);
    if (term->function == FN_CONVERT)
        print_cast(printer, term->type);
    c_print(printer, pattern, term->args);
}

static void print_constant(CPrinter *printer, const Term *term) {
    if (term->type != DTYPE_INT64)
        c_dialect_number(printer->text, term->type, term->real, &printer->helpers);
    else if (term->integer == INT64_MIN)
        c_print_numbered(printer, "(", INT64_MIN + 1, "L - 1)");
    else
        c_print_numbered(printer, "", term->integer, "L");
}

static void print_term(CPrinter *printer, const Term *term) {
    printer->uses_float64 |= term->type == DTYPE_FLOAT64;
    if (term->slot != NO_SLOT) {
        printer->print_slot(printer, term);
    } else if (term->kind == TERM_CONSTANT) {
        print_constant(printer, term);
    } else if (term->kind == TERM_APPLY) {
        c_print_application(printer, term);
    } else if (term->kind == TERM_LOAD) {
        if (dtype_is_integer(term->element) && term->element != DTYPE_INT64)
            print_cast(printer, DTYPE_INT64);
        printer->print_element(printer, term);
    } else {
        c_print_numbered(printer, term->kind == TERM_INDEX ? "i" : "v", term->integer, "");
    }
}

static void print_line(CPrinter *printer, const Line *line, int depth) {
    Term *const parts[] = {line->target, line->value};
    c_print_indent(printer, depth);
    if (line->kind == LINE_UPDATE && printer->print_update) {
        printer->print_update(printer, line, depth);
        return;
    }
    switch (line->kind) {
    case LINE_DEFINE:
        c_print_text(printer, c_dialect_type(line->target->type));
        c_print(printer, " @0 = @1;\n", parts);
        break;
    case LINE_ASSIGN:
        c_print(printer, "@0 = @1;\n", parts);
        break;
    case LINE_STORE:
    case LINE_UPDATE:
        printer->print_element(printer, line->target);
        c_print(printer, " = @1;\n", parts);
        break;
    case LINE_LOOP:
        c_print(printer, "for (long @0 = 0; @0 < @1; @0++) ", parts);
        c_print_block(printer, line->body, depth);
        break;
    case LINE_IF:
        c_print(printer, "if (@0) ", &line->value);
        c_print_block(printer, line->body, depth);
        break;
    }
}

void c_print_lines(CPrinter *printer, const Block *block, int depth) {
    for (int i = 0; i < block->count; i++)
        print_line(printer, &block->lines[i], depth);
}

void c_print_block(CPrinter *printer, const Block *block, int depth) {
    c_print_text(printer, "{\n");
    c_print_lines(printer, block, depth + 1);
    c_print_indent(printer, depth);
    c_print_text(printer, "}\n");
}
