// Prints the list of operators, for `make operator-list` to put into docs/language.md.
#include <stdbool.h>
#include <stdio.h>

#include "tests/support/operator_list.h"

int main(void) {
    Arena arena = {0};
    bool printed = fputs(operator_list(&arena), stdout) >= 0;
    arena_free(&arena);
    return !printed;
}
