// The gzip format, in memory.
#ifndef EDGEWISE_GZIP_H
#define EDGEWISE_GZIP_H

#include "corpus/case/text.h"

bool gzip_detect(const void *bytes, size_t length);

// Appends every member to `plain`, and gives up as soon as that passes `limit` bytes.
bool gzip_unzip(const void *bytes, size_t length, size_t limit, Text *plain,
                Diagnostic *diagnostic);

// Appends one member, whose header has no name and no time.
void gzip_zip(const void *bytes, size_t length, Text *zipped);

#endif
