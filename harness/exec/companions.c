#include "harness/exec/companions.h"

#include <string.h>

#include "corpus/case/attachments.h"
#include "corpus/case/case_file.h"
#include "corpus/case/json.h"
#include "oracles/reference.h"

static const char KEY[] = "pack";

void companions_attach(Arena *arena, Case *subject, const Companions *companions) {
    Text list = {arena};
    for (int at = 0; at <= companions->count; at++) {
        text_add_char(&list, at ? ',' : '[');
        if (at == companions->place) {
            text_add(&list, "null");
            continue;
        }
        const Case *other = &companions->cases[at - (at > companions->place)];
        text_add(&list,
                 case_encode_line(arena, &(Case){other->program, other->run_count, other->runs}));
    }
    text_add_char(&list, ']');
    case_attach(arena, subject, KEY, companions->count > 0 ? text_string(&list) : NULL);
}

// Cases are free to carry fields of their users', which may have this name too.
bool companions_exist(const Case *subject) {
    const char *list = case_attachment(subject, KEY);
    return list && *list == '[' && strstr(list, "\"edgewise\"");
}

bool companions_read(Arena *arena, const Case *subject, Companions *companions,
                     Diagnostic *diagnostic) {
    const char *list = case_attachment(subject, KEY);
    Json json;
    *companions = (Companions){0};
    if (!json_open(arena, list, strlen(list), &json, diagnostic))
        return false;
    bool read = true;
    for (const cJSON *item = json.root->child; read && item; item = item->next) {
        if (cJSON_IsNull(item)) {
            companions->place = companions->count;
            continue;
        }
        Text text = {arena};
        Case companion = {0};
        json_print(&text, &json, item);
        read = case_decode(arena, text.bytes, text.length, &companion, diagnostic) &&
               reference_expect(arena, &companion, &(Expectation){0}, diagnostic);
        ARENA_PUSH(arena, companions->cases, companions->count, companion);
    }
    json_close(&json);
    return read || diagnose_within(diagnostic, "%s", KEY);
}
