// `report`.
#include "harness/command.h"

int command_report(Invocation *invocation) {
    diagnose(&invocation->trouble, "the command 'report' is not available in this version");
    return EXIT_TROUBLE;
}
