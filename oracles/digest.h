// A short record of how a result is wrong, which differs once it is wrong in another way.
#ifndef EDGEWISE_DIGEST_H
#define EDGEWISE_DIGEST_H

#include "oracles/reference.h"

// Adds all that is wrong in the result of a conclusive run, and nothing that is right. Known-issues
// files keep a hash of these bytes, so they must stay the same from release to release.
void digest_add_run(Text *digest, const Case *subject, const Expectation *expectation, int run,
                    const RunResult *result);

#endif
