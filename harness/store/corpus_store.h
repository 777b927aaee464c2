// The engines' files in a campaign folder.
#ifndef EDGEWISE_STORE_CORPUS_STORE_H
#define EDGEWISE_STORE_CORPUS_STORE_H

#include "corpus/case/parser.h"

// In the campaign folder.
#define STORE_CORPUS "corpus"
#define STORE_DROPPED "corpus-dropped"
#define STORE_INTERNAL "engine-internal" // inputs on which edgewise itself failed
#define STORE_WORK "engine-work"
// In STORE_WORK.
#define STORE_SEEDS "seeds"
#define STORE_AFL "afl"

// Stores a case's bytes under a name that is their hash.
bool corpus_store_add(const char *folder, const void *bytes, size_t length, Diagnostic *diagnostic);
// Adds every case file that is found under `from`.
bool corpus_store_add_all(const char *folder, const char *from, Diagnostic *diagnostic);
// Adds the files of another folder, as hard links where the file system has them.
bool corpus_store_link_all(const char *folder, const char *from, Diagnostic *diagnostic);
// Adds what AFL++ has found, from the queues in `work`, if there are any.
bool corpus_store_add_queues(const char *folder, const char *work, Diagnostic *diagnostic);

// Fails on a link in the folder that leads nowhere, which an engine would skip without a word.
bool corpus_store_check(const char *folder, Diagnostic *diagnostic);

#endif
