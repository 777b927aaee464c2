// A history as the JSON of campaign.state: docs/campaigns.md.
#ifndef EDGEWISE_HISTORY_FILE_H
#define EDGEWISE_HISTORY_FILE_H

#include "reports/document.h"
#include "reports/history.h"

enum { FOLDER_FORMAT_VERSION = 2 };

cJSON *history_write(const History *history);

// The diagnostic is worded to follow the file's name.
bool history_read(Arena *arena, const char *text, History *history, Diagnostic *diagnostic);

#endif
