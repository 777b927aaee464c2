#include "harness/store/folder_feedback.h"

#include "corpus/case/files.h"
#include "harness/store/folder_layout.h"

enum { FORMAT_VERSION = 1, MOST_BYTES = 1 << 30 };
static const char REACH_KEY[] = "edgewise_reach", FEEDBACK_KEY[] = "edgewise_feedback";

static bool is_damaged(const char *path, Diagnostic *diagnostic) {
    return diagnose(diagnostic,
                    "%s is damaged, and is left out; you may remove it, as no finding needs it",
                    path);
}

// NULL if it fails.
static cJSON *load_document(const char *path, const char *key, Diagnostic *diagnostic) {
    Arena scratch = {0};
    Text text = {&scratch};
    bool is_read = file_read(path, MOST_BYTES, &text, diagnostic);
    size_t length = text.length;
    const char *json = is_read ? text_copy_as_utf8(&scratch, text_string(&text), &length) : NULL;
    cJSON *document = json ? cJSON_ParseWithOpts(json, NULL, true) : NULL;
    arena_free(&scratch);
    int64_t version = document_count(document, key);
    if (version == FORMAT_VERSION)
        return document;
    cJSON_Delete(document);
    if (version > FORMAT_VERSION)
        diagnose(diagnostic, "%s is of a newer edgewise, and is left out", path);
    else if (is_read)
        is_damaged(path, diagnostic);
    return NULL;
}

bool folder_load_reach(const Folder *folder, ReachLog *log, Diagnostic *diagnostic) {
    const char *path = folder_inside(log->arena, folder, REACH);
    if (!exists(path))
        return true;
    cJSON *document = load_document(path, REACH_KEY, diagnostic);
    ReachLog own = {log->arena};
    bool loaded = document && (reach_log_read(&own, document) || is_damaged(path, diagnostic));
    cJSON_Delete(document);
    for (int i = 0; loaded && i < own.count; i++)
        reach_log_add(log, &own.runs[i]);
    return loaded;
}

bool folder_load_feedback(const Folder *folder, FeedbackRecord *record, Diagnostic *diagnostic) {
    const char *path = folder_inside(record->arena, folder, FEEDBACK);
    if (!exists(path))
        return true;
    cJSON *document = load_document(path, FEEDBACK_KEY, diagnostic);
    FeedbackRecord own = {record->arena};
    bool loaded =
        document && (feedback_record_read(&own, document) || is_damaged(path, diagnostic));
    cJSON_Delete(document);
    for (int i = 0; loaded && i < own.count; i++)
        feedback_record_join(record, &own.backends[i]);
    return loaded;
}

static cJSON *begin_document(const char *key) {
    cJSON *document = cJSON_CreateObject();
    document_set_count(document, key, FORMAT_VERSION);
    return document;
}

bool folder_save_reach(const Folder *folder, const ReachLog *log, Diagnostic *diagnostic) {
    if (log->count == 0)
        return true;
    cJSON *document = begin_document(REACH_KEY);
    reach_log_write(log, document);
    return folder_save_document(folder, REACH, document, diagnostic);
}

bool folder_save_feedback(const Folder *folder, const FeedbackRecord *record,
                          Diagnostic *diagnostic) {
    if (record->count == 0)
        return true;
    cJSON *document = begin_document(FEEDBACK_KEY);
    feedback_record_write(record, document);
    return folder_save_document(folder, FEEDBACK, document, diagnostic);
}
