// Which cells the conformance suite has: docs/conformance.md.
#ifndef EDGEWISE_TEST_CONFORMANCE_H
#define EDGEWISE_TEST_CONFORMANCE_H

#include "oracles/survey.h"

// The columns are the edges, and then one for a case that needs none.
enum { COLUMN_PLAIN = EDGE_COUNT, COLUMN_COUNT };

bool conformance_applies(OpId op, int column);
// Such as "cumsum.empty.json.gz".
const char *conformance_name(Arena *arena, OpId op, int column);
// Whether the surveyed case is one call of the operator, on that edge.
bool conformance_fills(const Survey *survey, OpId op, int column);

#endif
