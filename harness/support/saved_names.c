#include "harness/support/saved_names.h"

#include <string.h>

#include "corpus/case/diagnostic.h"

static bool is_hash_after(const char *name, const char *prefix, size_t digits) {
    size_t length = strlen(prefix);
    return strncmp(name, prefix, length) == 0 && strlen(name) == length + digits &&
           strspn(name + length, "0123456789abcdef") == digits;
}

bool is_saved_by_engine(const char *path) {
    static const char *const LIBFUZZER[] = {"",      "crash-",     "timeout-",       "oom-",
                                            "leak-", "slow-unit-", "minimized-from-"};
    enum { SHA1_DIGITS = 40, OWN_DIGITS = 16, AFL_DIGITS = 6 };
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    for (int i = 0; i < COUNT_OF(LIBFUZZER); i++)
        if (is_hash_after(name, LIBFUZZER[i], SHA1_DIGITS))
            return true;
    if (strncmp(name, "id:", 3) == 0)
        return strspn(name + 3, "0123456789") >= AFL_DIGITS;
    return is_hash_after(name, "case-", OWN_DIGITS);
}

bool is_engine_marker(const char *path) {
    return strstr(path, "/.state/") && is_saved_by_engine(path);
}
