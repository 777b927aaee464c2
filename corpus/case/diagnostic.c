#include "corpus/case/diagnostic.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool diagnose(Diagnostic *diagnostic, const char *format, ...) {
    // Through a copy, because an argument may be the old message.
    Diagnostic fresh;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *diagnostic = fresh;
    return false;
}

bool diagnose_within(Diagnostic *diagnostic, const char *format, ...) {
    char place[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    return diagnose(diagnostic, "%s: %s", place, diagnostic->message);
}

void bug(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("edgewise: internal error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}
