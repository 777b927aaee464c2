// What a run has put to one target, and what came of it. It lives in memory that the workers share.
#ifndef EDGEWISE_CENSUS_H
#define EDGEWISE_CENSUS_H

#include "harness/board.h"
#include "reports/result.h"

typedef struct Census Census;

Census *census_new(Board *board);
void census_free(Census *census);

// A worker's call for each verdict, `seconds` into a run that began at `started`. `version` is that
// of what is under test. The matrix counts only a sample of the cases on a fast target.
void census_count(Census *census, Arena *arena, const Case *subject, const Outcome *outcome,
                  const char *version, Moment started, double seconds);

void census_verdicts(const Census *census, int64_t verdicts[VERDICT_COUNT]);
// Copies for the folder. The record has no verdicts, and until one is counted, an empty version.
BackendRecord census_record(Arena *arena, Census *census, const char *backend);
CoveredCell *census_coverage(Arena *arena, Census *census);

#endif
