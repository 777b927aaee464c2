// Whole files. Every diagnostic starts with the path.
#ifndef EDGEWISE_FILES_H
#define EDGEWISE_FILES_H

#include "corpus/case/text.h"

// Appends the file to `contents`. Refuses one of more than `limit` bytes.
bool file_read(const char *path, size_t limit, Text *contents, Diagnostic *diagnostic);

// Leaves either the old file or the whole new one, whatever happens meanwhile.
bool file_replace(const char *path, const void *bytes, size_t length, Diagnostic *diagnostic);

// Makes the folder and its missing parents.
bool folder_make(const char *path, Diagnostic *diagnostic);

#endif
