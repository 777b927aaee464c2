// A history as the JSON of campaign.state: docs/campaigns.md.
#ifndef EDGEWISE_HISTORY_FILE_H
#define EDGEWISE_HISTORY_FILE_H

#include "reports/document.h"
#include "reports/history.h"

enum { FOLDER_FORMAT_VERSION = 2 };

cJSON *history_write(const History *history);

// Reads every format version up to the present. Version 1 has no dates, and `written` stands in.
// The diagnostic is worded to follow the file's name.
bool history_read(Arena *arena, const char *text, Moment written, History *history,
                  Diagnostic *diagnostic);

#endif
