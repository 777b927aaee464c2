// How `replay` and `gate` judge a stored case.
#ifndef EDGEWISE_CLI_REPLAY_H
#define EDGEWISE_CLI_REPLAY_H

#include "harness/cli/batch.h"

// Confirms a divergence in a fresh process, and finds its layer.
BatchStep replay_case;

#endif
