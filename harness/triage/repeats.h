// What triage has learnt of the bugs of this run, so that it can prove a repeat without reducing it
// again: docs/triage.md. The workers of a campaign share one table.
#ifndef EDGEWISE_TRIAGE_REPEATS_H
#define EDGEWISE_TRIAGE_REPEATS_H

#include <pthread.h>

#include "reports/signature.h"

enum { MOST_TRIGGERS = 1 << 12, MOST_FORMS = 1 << 17 };

// Where to look for a bug in a case. A hint, which never decides what a failure is.
typedef struct {
    int source; // the target, and whether the bug is planted
    Traits traits;
    int calls;        // that it takes; NO_CALLS_KNOWN until it is reduced
    uint64_t symptom; // hashed
    bool is_named;    // the symptom alone is the finding's signature
    char id[ID_LENGTH + 1];
} Trigger;

enum { NO_CALLS_KNOWN = -1 };

typedef struct {
    pthread_mutex_t lock;
    _Atomic int trigger_count; // a trigger is counted once it is whole, and never changes
    Trigger triggers[MOST_TRIGGERS];
    int form_count;
    struct {
        uint64_t form; // 0 where there is none
        int64_t uses;
        char id[ID_LENGTH + 1];
    } forms[MOST_FORMS];
} Repeats;

// In memory that children forked later share.
Repeats *repeats_new(void);
void repeats_free(Repeats *repeats);

int repeats_source(int target, bool is_planted);
uint64_t repeats_symptom(Arena *arena, const Outcome *outcome);

// Adds it unless it is there.
void repeats_add_trigger(Repeats *repeats, const Trigger *trigger);
// The most telling trigger of the finding that this failure's symptom names, or NULL.
const Trigger *repeats_named_by(const Repeats *repeats, Arena *arena, int source,
                                const Outcome *outcome);

// A hash of a small failing case without its sizes and its data: the calls, the kind of each
// argument, the dtypes, the edges and the symptom.
uint64_t repeats_form(Arena *arena, int source, const Case *subject, const Outcome *outcome);
// Notes that a case of this form has been reduced to the finding.
void repeats_add_form(Repeats *repeats, uint64_t form, const char *id);
// That finding's id, or NULL. `uses` may be NULL; else this use is counted, and it gets the count.
const char *repeats_find_form(Repeats *repeats, uint64_t form, int64_t *uses);

#endif
