// A finding's record, to and from JSON.
#include "reports/finding.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "corpus/case/attachments.h"
#include "corpus/case/case_file.h"
#include "corpus/case/settings.h"
#include "reports/document.h"
#include "reports/escape.h"
#include "reports/title.h"

static const char KEY[] = "finding";

void finding_detach(Arena *arena, Case *subject) {
    case_attach(arena, subject, KEY, NULL);
}

bool finding_is_rough(const Finding *finding) {
    const Outcome *outcome = &finding->outcome;
    return !finding->reduced && outcome->culprit && verdict_is_wrong_result(outcome->verdict);
}

Signature finding_signature(Arena *arena, const Finding *finding, const Case *subject) {
    bool has_traits = finding->reduced || finding_is_rough(finding);
    Traits traits = has_traits ? traits_essential(arena, subject) : (Traits){0};
    Signature signature =
        signature_make(arena, finding->backend, finding->planted != NULL, &finding->outcome,
                       has_traits ? &traits : NULL, settings_text(arena, &subject->settings));
    if (!has_traits)
        signature.title = title_before_reduction(arena, &finding->outcome, subject);
    return signature;
}

void outcome_write(cJSON *object, const Outcome *outcome) {
    document_set_text(object, "verdict", verdict_name(outcome->verdict));
    document_set_text(object, "phase", outcome->phase);
    document_set_text(object, "layer", outcome->layer);
    document_set_text(object, "culprit", outcome->culprit);
    document_set_text(object, "cause", outcome->cause);
    document_set_text(object, "message", outcome->message);
    document_set_text(object, "got", outcome->digest);
    if (outcome->flaky)
        document_set_flag(object, "flaky", true);
}

bool outcome_read(Arena *arena, const cJSON *object, Outcome *outcome) {
    *outcome = (Outcome){.phase = document_copy_text(arena, object, "phase"),
                         .message = document_copy_text(arena, object, "message"),
                         .layer = document_copy_text(arena, object, "layer"),
                         .culprit = document_copy_text(arena, object, "culprit"),
                         .cause = document_copy_text(arena, object, "cause"),
                         .digest = document_copy_text(arena, object, "got"),
                         .flaky = document_flag(object, "flaky")};
    const char *verdict = document_text(object, "verdict");
    return outcome->message && verdict && verdict_parse(verdict, &outcome->verdict);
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
    document_set_text(record, "broad_id", finding->signature.broad_id);
    document_set_text(record, "backend", finding->backend);
    document_set_text(record, "version", finding->version);
    document_set_text(record, "planted", finding->planted);
    outcome_write(record, &finding->outcome);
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
    case_attach(arena, subject, KEY, document_print(arena, record));
    cJSON_Delete(record);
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
                      .title = document_copy_text(arena, record, "title"),
                      .broad_id = document_copy_text(arena, record, "broad_id")},
        .backend = document_copy_text(arena, record, "backend"),
        .version = document_copy_text(arena, record, "version"),
        .planted = document_copy_text(arena, record, "planted"),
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
    return finding->signature.text && finding->signature.id && finding->signature.title &&
           finding->backend && outcome_read(arena, record, &finding->outcome);
}

bool finding_read(Arena *arena, const Case *subject, Finding *finding) {
    cJSON *record = cJSON_Parse(case_attachment(subject, KEY));
    bool whole = read_record(arena, record, finding);
    cJSON_Delete(record);
    return whole;
}

bool finding_is_id(const char *text) {
    return strspn(text, "0123456789abcdef") == ID_LENGTH && !text[ID_LENGTH];
}

bool finding_is_catch_all(const Finding *finding) {
    return !finding->reduced && !finding_is_rough(finding) &&
           signature_needs_traits(&finding->outcome);
}

// harness/engines/instrumented.c writes these words.
bool finding_needs_instrumented_build(const Finding *finding) {
    return strstr(finding->outcome.message, "Only the instrumented build shows this") != NULL;
}
