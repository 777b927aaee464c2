#include "harness/engines/parse_known.h"

#include <string.h>

#include "reports/known_syntax.h"

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static const KnownEntry *next_entry(const KnownText *text, int *at) {
    while (*at < text->count)
        if (text->lines[(*at)++].entry)
            return text->lines[*at - 1].entry;
    return NULL;
}

static bool same_entry(const KnownEntry *a, const KnownEntry *b, bool with_remarks) {
    return same_text(a->backend, b->backend) && a->verdicts == b->verdicts &&
           same_text(a->path, b->path) && same_text(a->finding, b->finding) &&
           same_text(a->says, b->says) && same_text(a->pin.got, b->pin.got) &&
           same_text(a->pin.near, b->pin.near) && same_text(a->pin.fails, b->pin.fails) &&
           same_text(a->pin.witness, b->pin.witness) &&
           (!with_remarks || (same_text(a->reason, b->reason) && same_text(a->link, b->link)));
}

static void check_reads_as(Arena *arena, const KnownText *text, const KnownText *wanted,
                           bool with_remarks) {
    const char *written = known_text_print(arena, text);
    KnownText again;
    Diagnostic diagnostic;
    if (!known_text_parse(arena, written, strlen(written), &again, &diagnostic))
        bug("a written known-issues file cannot be read: %s", diagnostic.message);
    for (int at = 0, wanted_at = 0;;) {
        const KnownEntry *a = next_entry(&again, &at), *b = next_entry(wanted, &wanted_at);
        if (!a && !b)
            return;
        if (!a || !b || !same_entry(a, b, with_remarks))
            bug("an entry changed on being written and read:\n%s", written);
    }
}

static void check_writing(Arena *arena, KnownText *text) {
    check_reads_as(arena, text, text, true);
    KnownText anew = {.newline = "\n"}, changed = *text;
    changed.lines = ARENA_ARRAY(arena, KnownLine, text->count);
    for (int at = 0; at < text->count; at++)
        if (text->lines[at].entry)
            known_text_append(arena, &anew, text->lines[at].entry);
    check_reads_as(arena, &anew, text, false);
    for (int at = 0; at < text->count; at++) {
        changed.lines[at] = text->lines[at];
        if (!text->lines[at].entry)
            continue;
        known_text_set_verdicts(arena, &changed.lines[at], known_verdict_bit(VERDICT_CRASH));
        text->lines[at].entry->says = at % 2 ? "a \"b\"" : NULL;
        text->lines[at].entry->pin = at % 3 ? (Pin){0} : (Pin){"0123456789ab"};
        known_text_set_fields(arena, &changed.lines[at], text->lines[at].entry->says,
                              &text->lines[at].entry->pin);
        text->lines[at].entry->verdicts = known_verdict_bit(VERDICT_CRASH);
    }
    check_reads_as(arena, &changed, text, true);
}

bool parsers_try_known_issues(const void *bytes, size_t length) {
    Arena arena = {0};
    KnownText text;
    Diagnostic diagnostic = {0};
    bool accepted = known_text_parse(&arena, bytes, length, &text, &diagnostic);
    if (accepted)
        check_writing(&arena, &text);
    else if (strncmp(diagnostic.message, "line ", strlen("line ")) != 0)
        bug("a known-issues file was refused without a line");
    arena_free(&arena);
    return accepted;
}
