#include "corpus/case/outcome.h"

#include <string.h>

static const struct {
    const char *name;
    bool divergence;
} VERDICTS[VERDICT_COUNT] = {
    [VERDICT_PASS] = {"pass", false},
    [VERDICT_WRONG_VALUE] = {"wrong-value", true},
    [VERDICT_WRONG_SHAPE] = {"wrong-shape", true},
    [VERDICT_WRONG_DTYPE] = {"wrong-dtype", true},
    [VERDICT_CRASH] = {"crash", true},
    [VERDICT_ERROR] = {"error", true},
    [VERDICT_TIMEOUT] = {"timeout", true},
    [VERDICT_UNSUPPORTED] = {"unsupported", false},
    [VERDICT_INCONCLUSIVE] = {"inconclusive", false},
    [VERDICT_INTERNAL] = {"internal", false},
};

const char *verdict_name(Verdict verdict) {
    return VERDICTS[verdict].name;
}

bool verdict_parse(const char *name, Verdict *verdict) {
    for (int i = 0; i < VERDICT_COUNT; i++) {
        if (strcmp(name, VERDICTS[i].name) == 0) {
            *verdict = (Verdict)i;
            return true;
        }
    }
    return false;
}

bool verdict_is_divergence(Verdict verdict) {
    return VERDICTS[verdict].divergence;
}
