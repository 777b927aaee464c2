#include "corpus/case/attachments.h"

#include <string.h>

const char *case_attachment(const Case *subject, const char *key) {
    for (int i = 0; i < subject->attachment_count; i++)
        if (strcmp(subject->attachments[i].key, key) == 0)
            return subject->attachments[i].json;
    return NULL;
}

void case_attach(Arena *arena, Case *subject, const char *key, const char *json) {
    Attachment *kept = NULL;
    int count = 0;
    for (int i = 0; i < subject->attachment_count; i++)
        if (strcmp(subject->attachments[i].key, key) != 0)
            ARENA_PUSH(arena, kept, count, subject->attachments[i]);
    if (json)
        ARENA_PUSH(arena, kept, count, (Attachment){key, json});
    subject->attachments = kept;
    subject->attachment_count = count;
}
