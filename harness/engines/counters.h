// What a case does, as counters that the engines read beside code coverage: each operator with its
// dtype and an edge, and with two edges at once.
#ifndef EDGEWISE_ENGINES_COUNTERS_H
#define EDGEWISE_ENGINES_COUNTERS_H

#include "oracles/survey.h"

void counters_mark_case(const Survey *survey);
// libFuzzer gives up if its first input covers nothing.
void counters_mark_alive(void);

#endif
