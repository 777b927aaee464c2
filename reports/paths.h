// Paths that mean the same from any working folder.
#ifndef EDGEWISE_PATHS_H
#define EDGEWISE_PATHS_H

#include "corpus/case/arena.h"

// "a/b" for "a/b/c", and "." for "c".
const char *path_folder(Arena *arena, const char *path);
// "c" for "a/b/c".
const char *path_name(const char *path);

// Absolute, and with every link followed as far as the path exists.
const char *path_real(Arena *arena, const char *path);
// The same for every way to spell a file's place. A link to a file is a file of its own.
const char *path_identity(Arena *arena, const char *path);

// What follows `folder` and its slash in `path`, or NULL. Both are real.
const char *path_within(const char *folder, const char *path);
// The way from `folder` to the file at `path`. It keeps the links that `path` goes through where it
// can, since where they lead may differ from machine to machine.
const char *path_from(Arena *arena, const char *folder, const char *path);

#endif
