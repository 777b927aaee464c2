// Two of the three kinds of failure: bad input fills a Diagnostic, and our own bug aborts.
// The third, a backend's failure, is a value: see outcome.h.
#ifndef EDGEWISE_DIAGNOSTIC_H
#define EDGEWISE_DIAGNOSTIC_H

#include <stdbool.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

// A message for the user: lower case, no final newline, perhaps several lines.
typedef struct {
    char message[1024];
} Diagnostic;

// Both return false, so that a caller can `return diagnose(...)`.
bool diagnose(Diagnostic *diagnostic, const char *format, ...) PRINTF_LIKE(2, 3);
// Puts "PLACE: " before the message that is already there.
bool diagnose_within(Diagnostic *diagnostic, const char *format, ...) PRINTF_LIKE(2, 3);

_Noreturn void bug(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
