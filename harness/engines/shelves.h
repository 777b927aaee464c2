// The engines' files in a campaign folder.
#ifndef EDGEWISE_ENGINES_SHELVES_H
#define EDGEWISE_ENGINES_SHELVES_H

#include "corpus/case/parser.h"

// In the campaign folder.
#define SHELF_CORPUS "corpus"
#define SHELF_DROPPED "corpus-dropped"
#define SHELF_INTERNAL "engine-internal" // inputs on which edgewise itself failed
#define SHELF_WORK "engine-work"
// In SHELF_WORK.
#define SHELF_SEEDS "seeds"
#define SHELF_AFL "afl"

// Stores a case's bytes under a name that is their hash.
bool shelf_add(const char *folder, const void *bytes, size_t length, Diagnostic *diagnostic);
// Adds every case file that is found under `from`.
bool shelf_add_all(const char *folder, const char *from, Diagnostic *diagnostic);
// Adds the files of another shelf, as hard links where the file system has them.
bool shelf_link_all(const char *folder, const char *from, Diagnostic *diagnostic);
// Adds what AFL++ has found, from the queues in `work`, if there are any.
bool shelf_add_queues(const char *folder, const char *work, Diagnostic *diagnostic);

// Removes the folder and all in it, if it exists. Links are not followed.
bool shelf_remove(const char *folder, Diagnostic *diagnostic);

#endif
