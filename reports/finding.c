// A finding's record, to and from JSON.
#include "reports/finding.h"

#include <limits.h>
#include <string.h>

#include "reports/document.h"
#include "reports/escape.h"

static const char KEY[] = "finding";

void finding_detach(Arena *arena, Case *subject) {
    Attachment *kept = NULL;
    int count = 0;
    for (int i = 0; i < subject->attachment_count; i++)
        if (strcmp(subject->attachments[i].key, KEY) != 0)
            ARENA_PUSH(arena, kept, count, subject->attachments[i]);
    subject->attachments = kept;
    subject->attachment_count = count;
}

void finding_attach(Arena *arena, Case *subject, const Finding *finding) {
    cJSON *record = cJSON_CreateObject();
    document_set_text(record, "id", finding->signature.id);
    document_set_text(record, "title", finding->signature.title);
    document_set_text(record, "signature", finding->signature.text);
    document_set_text(record, "backend", finding->backend);
    document_set_text(record, "version", finding->version);
    document_set_text(record, "planted", finding->planted);
    document_set_text(record, "verdict", verdict_name(finding->outcome.verdict));
    document_set_text(record, "phase", finding->outcome.phase);
    document_set_text(record, "layer", finding->outcome.layer);
    document_set_text(record, "message", finding->outcome.message);
    document_set_flag(record, "reduced", finding->reduced);
    document_set_flag(record, "flaky", finding->outcome.flaky);
    document_set_count(record, "repeats", finding->repeats);
    document_set_count(record, "attempts", finding->attempts);
    for (int i = 0; i < finding->texts.count; i += 2)
        document_set_text(document_section(record, "texts"),
                          escape_utf8(arena, finding->texts.lines[i]), finding->texts.lines[i + 1]);
    Attachment attachment = {KEY, document_print(arena, record)};
    cJSON_Delete(record);
    finding_detach(arena, subject);
    ARENA_PUSH(arena, subject->attachments, subject->attachment_count, attachment);
}

static const char *copy_text(Arena *arena, const cJSON *record, const char *key) {
    const char *text = document_text(record, key);
    return text ? arena_string(arena, text, strlen(text)) : NULL;
}

static int small_count(const cJSON *record, const char *key) {
    int64_t count = document_count(record, key);
    return count < 0 || count > INT_MAX ? 0 : (int)count;
}

static bool read_record(Arena *arena, const cJSON *record, Finding *finding) {
    *finding = (Finding){
        .signature = {.text = copy_text(arena, record, "signature"),
                      .id = copy_text(arena, record, "id"),
                      .title = copy_text(arena, record, "title")},
        .backend = copy_text(arena, record, "backend"),
        .version = copy_text(arena, record, "version"),
        .planted = copy_text(arena, record, "planted"),
        .outcome = {.phase = copy_text(arena, record, "phase"),
                    .message = copy_text(arena, record, "message"),
                    .layer = copy_text(arena, record, "layer"),
                    .flaky = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(record, "flaky"))},
        .reduced = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(record, "reduced")),
        .repeats = small_count(record, "repeats"),
        .attempts = small_count(record, "attempts"),
    };
    const char *verdict = document_text(record, "verdict");
    return finding->signature.text && finding->signature.id && finding->signature.title &&
           finding->backend && finding->outcome.message && verdict &&
           verdict_parse(verdict, &finding->outcome.verdict);
}

bool finding_read(Arena *arena, const Case *subject, Finding *finding) {
    for (int i = 0; i < subject->attachment_count; i++) {
        if (strcmp(subject->attachments[i].key, KEY) == 0) {
            cJSON *record = cJSON_Parse(subject->attachments[i].json);
            bool whole = read_record(arena, record, finding);
            cJSON_Delete(record);
            return whole;
        }
    }
    return false;
}
