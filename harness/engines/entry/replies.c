#include "harness/engines/entry/entry.h"
#include "harness/engines/parsers.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    parsers_try_replies(bytes, length);
    return 0;
}
