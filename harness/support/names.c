// The message for a name that does not exist.
#include "harness/support/names.h"

#include <string.h>

#include "corpus/case/text.h"

bool name_check(const char *kind, const char *name, const char *const *names, int count,
                Diagnostic *diagnostic) {
    for (int i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    diagnose(diagnostic, "unknown %s '%.200s'", kind, name);
    const char *nearest = text_nearest(name, names, count);
    if (nearest)
        return diagnose(diagnostic, "%s; did you mean '%s'?", diagnostic->message, nearest);
    if (count == 0)
        return diagnose(diagnostic, "%s; there are none", diagnostic->message);
    for (int i = 0; i < count; i++)
        diagnose(diagnostic, "%s%s%s", diagnostic->message, i ? ", " : "; choose from ", names[i]);
    return false;
}
