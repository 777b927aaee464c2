// `merge`.
#include "harness/command.h"

int command_merge(Invocation *invocation) {
    diagnose(&invocation->trouble, "the command 'merge' is not available in this version");
    return EXIT_TROUBLE;
}
