// What a finding is called where people read it. No id depends on it.
#ifndef EDGEWISE_TITLE_H
#define EDGEWISE_TITLE_H

#include "reports/result.h"
#include "reports/traits.h"

// "cumsum returns wrong values on an empty tensor": operators, symptom, what the bug needs, and
// then the culprit and the message. `traits` is NULL for a case that has not been reduced.
const char *title_make(Arena *arena, const Outcome *outcome, const Traits *traits,
                       const char *settings);
// It names the operators of the case, which must be valid, only if it has room for all of them.
const char *title_before_reduction(Arena *arena, const Outcome *outcome, const Case *subject);

#endif
