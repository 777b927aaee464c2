#include "harness/engines/entry/entry.h"
#include "harness/engines/parse_known.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    parsers_try_known_issues(bytes, length);
    return 0;
}
