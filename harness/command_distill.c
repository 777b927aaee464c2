// `distill`.
#include "harness/command.h"

int command_distill(Invocation *invocation) {
    diagnose(&invocation->trouble, "the command 'distill' is not available in this version");
    return EXIT_TROUBLE;
}
