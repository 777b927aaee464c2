// Finds the case files that the paths on a command line stand for.
#ifndef EDGEWISE_SUPPORT_SEARCH_H
#define EDGEWISE_SUPPORT_SEARCH_H

#include <sys/stat.h>

#include "corpus/case/parser.h"

typedef struct {
    const char *path;
    const char *error; // NULL, or why `path` could not be searched; it starts with the path
} Found;

typedef struct {
    int count;
    Found *found;
    int skipped; // files in folders that are not named like cases
} Search;

// A file stands for itself; a folder for the *.json, the *.json.gz and the files that an engine has
// saved under it, in byte order. Links are followed, but not round a loop. A link that leads
// nowhere is an error, and so is a folder without any case.
Search search_cases(Arena *arena, const Lines *paths);

bool search_is_case_name(const char *name);

// The names in a folder, in byte order, without "." and "..".
bool search_list(Arena *arena, const char *folder, Lines *names, Diagnostic *diagnostic);

// As stat; the diagnostic tells a link that leads nowhere from a missing file.
bool search_reach(const char *path, struct stat *status, Diagnostic *diagnostic);

// "folder/name", with one slash.
const char *search_join(Arena *arena, const char *folder, const char *name);

#endif
