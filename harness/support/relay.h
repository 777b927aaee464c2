// Passes on what other programs print, as text for people.
#ifndef EDGEWISE_SUPPORT_RELAY_H
#define EDGEWISE_SUPPORT_RELAY_H

#include "corpus/case/diagnostic.h"

// Calls `work`, and returns what it does. Meanwhile, all that this process and its children write
// to standard error goes there through console_print.
bool relay_errors_of(bool (*work)(Diagnostic *diagnostic), Diagnostic *diagnostic);

#endif
