// Prints terms and lines in the C family. Where a host and a device differ, its user says how.
#ifndef EDGEWISE_C_PRINTER_H
#define EDGEWISE_C_PRINTER_H

#include "backends/compiler/c_dialect.h"
#include "backends/compiler/loops.h"

typedef struct CPrinter CPrinter;
struct CPrinter {
    Text *text;
    void (*print_slot)(CPrinter *printer, const Term *scalar);
    void (*print_element)(CPrinter *printer, const Term *load); // as something to assign to
    // NULL where points take turns, and a LINE_UPDATE is a store like any other.
    void (*print_update)(CPrinter *printer, const Line *line, int depth);
    bool overflow_undefined; // so integers that may overflow are added and multiplied unsigned
    Helpers helpers;
    bool uses_float64;
};

static inline void c_print_text(const CPrinter *printer, const char *string) {
    text_add(printer->text, string);
}

void c_print_numbered(const CPrinter *printer, const char *before, int64_t number,
                      const char *after);
void c_print_indent(const CPrinter *printer, int depth);
// Copies the pattern, with the terms for @0, @1 and @2.
void c_print(CPrinter *printer, const char *pattern, Term *const *terms);
// The term's own function, even if it has a slot.
void c_print_application(CPrinter *printer, const Term *term);
void c_print_lines(CPrinter *printer, const Block *block, int depth);
// The same, one level deeper and in braces.
void c_print_block(CPrinter *printer, const Block *block, int depth);

#endif
