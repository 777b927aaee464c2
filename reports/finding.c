// A finding's record, to and from JSON.
#include "reports/finding.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "corpus/case/case_file.h"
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

static const char *without_record(Arena *arena, Case subject) {
    finding_detach(arena, &subject);
    return case_encode(arena, &subject);
}

bool finding_same_case(Arena *arena, const Case *one, const Case *other) {
    return strcmp(without_record(arena, *one), without_record(arena, *other)) == 0;
}

void finding_attach(Arena *arena, Case *subject, const Finding *finding) {
    cJSON *record = cJSON_CreateObject();
    document_set_text(record, "id", finding->signature.id);
    if (finding->aliases.count > 0)
        document_set_lines(record, "aliases", &finding->aliases);
    document_set_text(record, "title", finding->signature.title);
    document_set_text(record, "signature", finding->signature.text);
    document_set_text(record, "backend", finding->backend);
    document_set_text(record, "version", finding->version);
    document_set_text(record, "planted", finding->planted);
    document_set_text(record, "verdict", verdict_name(finding->outcome.verdict));
    document_set_text(record, "phase", finding->outcome.phase);
    document_set_text(record, "layer", finding->outcome.layer);
    document_set_text(record, "culprit", finding->outcome.culprit);
    document_set_text(record, "message", finding->outcome.message);
    document_set_flag(record, "reduced", finding->reduced);
    document_set_flag(record, "flaky", finding->outcome.flaky);
    document_set_count(record, "repeats", finding->repeats);
    document_set_count(record, "attempts", finding->attempts);
    for (int i = 0; i < finding->texts.count; i += 2)
        document_set_text(document_section(record, "texts"),
                          escape_utf8(arena, finding->texts.lines[i]), finding->texts.lines[i + 1]);
    if (finding->contrast)
        contrast_write(document_section(record, "difference"), finding->contrast);
    document_set_text(record, "script", finding->script);
    Attachment attachment = {KEY, document_print(arena, record)};
    cJSON_Delete(record);
    finding_detach(arena, subject);
    ARENA_PUSH(arena, subject->attachments, subject->attachment_count, attachment);
}

static Lines read_texts(Arena *arena, const cJSON *record) {
    Lines texts = {0};
    for (const cJSON *text = document_first_member(record, "texts"); text; text = text->next) {
        if (!cJSON_IsString(text))
            continue;
        ARENA_PUSH(arena, texts.lines, texts.count, arena_printf(arena, "%s", text->string));
        ARENA_PUSH(arena, texts.lines, texts.count, arena_printf(arena, "%s", text->valuestring));
    }
    return texts;
}

static int small_count(const cJSON *record, const char *key) {
    int64_t count = document_count(record, key);
    return count < 0 || count > INT_MAX ? 0 : (int)count;
}

static bool read_record(Arena *arena, const cJSON *record, Finding *finding) {
    *finding = (Finding){
        .signature = {.text = document_copy_text(arena, record, "signature"),
                      .id = document_copy_text(arena, record, "id"),
                      .title = document_copy_text(arena, record, "title")},
        .backend = document_copy_text(arena, record, "backend"),
        .version = document_copy_text(arena, record, "version"),
        .planted = document_copy_text(arena, record, "planted"),
        .outcome = {.phase = document_copy_text(arena, record, "phase"),
                    .message = document_copy_text(arena, record, "message"),
                    .layer = document_copy_text(arena, record, "layer"),
                    .culprit = document_copy_text(arena, record, "culprit"),
                    .flaky = document_flag(record, "flaky")},
        .reduced = document_flag(record, "reduced"),
        .repeats = small_count(record, "repeats"),
        .attempts = small_count(record, "attempts"),
        .texts = read_texts(arena, record),
        .aliases = document_lines(arena, record, "aliases"),
        .contrast = contrast_read(arena, cJSON_GetObjectItemCaseSensitive(record, "difference")),
        .script = document_copy_text(arena, record, "script"),
    };
    for (int i = 0; i < finding->aliases.count; i++)
        if (!finding_is_id(finding->aliases.lines[i]))
            return false;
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

bool finding_is_id(const char *text) {
    return strspn(text, "0123456789abcdef") == ID_LENGTH && !text[ID_LENGTH];
}

bool finding_answers_to(const Finding *finding, const char *id) {
    for (int i = 0; i < finding->aliases.count; i++)
        if (strcmp(finding->aliases.lines[i], id) == 0)
            return true;
    return strcmp(finding->signature.id, id) == 0;
}

// harness/engines/instrumented.c writes these words.
bool finding_needs_instrumented_build(const Finding *finding) {
    return strstr(finding->outcome.message, "Only the instrumented build shows this") != NULL;
}

int finding_signature_version(const Finding *finding) {
    long version = strtol(finding->signature.text, NULL, 10);
    return version > 0 && version < INT_MAX ? (int)version : 0;
}
