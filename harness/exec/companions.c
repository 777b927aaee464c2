#include "harness/exec/companions.h"

#include <string.h>

#include "corpus/case/attachments.h"
#include "corpus/case/case_file.h"
#include "corpus/case/json.h"
#include "oracles/reference.h"

static const char KEY[] = "pack";

void companions_attach(Arena *arena, Case *subject, const Case *companions, int count) {
    Text list = {arena};
    for (int i = 0; i < count; i++) {
        Case bare = {companions[i].program, companions[i].run_count, companions[i].runs};
        text_printf(&list, "%c%s", i ? ',' : '[', case_encode_line(arena, &bare));
    }
    text_add_char(&list, ']');
    case_attach(arena, subject, KEY, count > 0 ? text_string(&list) : NULL);
}

// Cases are free to carry fields of their users', which may have this name too.
bool companions_exist(const Case *subject) {
    const char *list = case_attachment(subject, KEY);
    return list && *list == '[' && strstr(list, "\"edgewise\"");
}

bool companions_read(Arena *arena, const Case *subject, Case **companions, int *count,
                     Diagnostic *diagnostic) {
    const char *list = case_attachment(subject, KEY);
    Json json;
    *companions = NULL;
    *count = 0;
    if (!json_open(arena, list, strlen(list), &json, diagnostic))
        return false;
    bool read = true;
    for (const cJSON *item = json.root->child; read && item; item = item->next) {
        Text text = {arena};
        Case companion = {0};
        json_print(&text, &json, item);
        read = case_decode(arena, text.bytes, text.length, &companion, diagnostic) &&
               reference_expect(arena, &companion, &(Expectation){0}, diagnostic);
        ARENA_PUSH(arena, *companions, *count, companion);
    }
    json_close(&json);
    return read || diagnose_within(diagnostic, "%s[%d]", KEY, *count - 1);
}
