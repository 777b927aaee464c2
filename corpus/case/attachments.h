// The top-level fields that a case carries along unread.
#ifndef EDGEWISE_CASE_ATTACHMENTS_H
#define EDGEWISE_CASE_ATTACHMENTS_H

#include "corpus/case/case.h"

// Its JSON, or NULL.
const char *case_attachment(const Case *subject, const char *key);
// Replaces what the key held; a NULL `json` only removes that. Copies of the case stay as they are.
void case_attach(Arena *arena, Case *subject, const char *key, const char *json);

#endif
