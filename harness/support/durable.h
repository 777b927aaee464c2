// Files of a campaign folder, which must be whole after `kill -9`, a full disk or a power cut.
#ifndef EDGEWISE_SUPPORT_DURABLE_H
#define EDGEWISE_SUPPORT_DURABLE_H

#include "corpus/case/diagnostic.h"

#include <stddef.h>

// Like file_replace, but the draft has no name until it is whole and on the disk. On a file system
// without such files, as NFS is, a killed process may leave part of a hidden draft.
bool durable_write(const char *path, const void *bytes, size_t length, Diagnostic *diagnostic);

// Removes the drafts that killed processes have left in the folder. Nobody may be writing there.
void durable_sweep(const char *folder);

#endif
