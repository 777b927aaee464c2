// The part of docs/language.md that is written from the operator table.
#ifndef EDGEWISE_TEST_OPERATOR_LIST_H
#define EDGEWISE_TEST_OPERATOR_LIST_H

#include "corpus/case/arena.h"

// Markdown: how many names there are, and a table of them by group.
const char *operator_list(Arena *arena);

#endif
