// What was reached of a backend and what never was, for people and in the document's `reach`.
#ifndef EDGEWISE_CLI_REACH_LISTING_H
#define EDGEWISE_CLI_REACH_LISTING_H

#include "harness/cli/command.h"
#include "reports/reach.h"

// Names every rewrite.
void reach_listing_full(Invocation *invocation, const Reach *reach);
// For people, a line for each kind; the document gets it all.
void reach_listing_brief(Invocation *invocation, const Reach *reach);

#endif
