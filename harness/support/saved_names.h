// The names that libFuzzer, AFL++ and a campaign's corpus give to the inputs that they save.
#ifndef EDGEWISE_SUPPORT_SAVED_NAMES_H
#define EDGEWISE_SUPPORT_SAVED_NAMES_H

#include <stdbool.h>

bool is_saved_by_engine(const char *path);
// AFL++ also keeps empty files of the same names, which may end in a seed's ".json".
bool is_engine_marker(const char *path);

#endif
