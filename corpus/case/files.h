// Whole files. Every diagnostic starts with the path.
#ifndef EDGEWISE_FILES_H
#define EDGEWISE_FILES_H

#include "corpus/case/text.h"

// Appends the file to `contents`. Refuses one of more than `limit` bytes.
bool file_read(const char *path, size_t limit, Text *contents, Diagnostic *diagnostic);

// Leaves either the old file or the whole new one, whatever happens meanwhile. It waits for the
// disk only where there is an old file to lose. A killed process may leave part of a hidden draft.
bool file_replace(const char *path, const void *bytes, size_t length, Diagnostic *diagnostic);
// The same, for a file that must outlast a power cut: it always waits for the disk. Where the file
// system allows, the draft has no name until it is whole.
bool durable_write(const char *path, const void *bytes, size_t length, Diagnostic *diagnostic);
// Removes the drafts that killed processes have left in the folder. Nobody may be writing there.
void durable_sweep(const char *folder);

// Makes the folder and its missing parents.
bool folder_make(const char *path, Diagnostic *diagnostic);
// Removes the folder, if it exists, and as much in it as can be removed. Links are not followed.
bool folder_remove(const char *path, Diagnostic *diagnostic);

#endif
