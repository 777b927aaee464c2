// Reads and writes the lines of a known-issues file.
#include "reports/known_syntax.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "reports/document.h"
#include "reports/escape.h"
#include "reports/signature.h"

static const char VERSION_WORD[] = "edgewise-known", FINDING_PREFIX[] = "finding:";
static const char SAYS_OPENING[] = "says=\"",
                  GOT[] = "got=", NEAR[] = "near=", FAILS[] = "fails=", WITNESS[] = "case={";
static const char LAYOUT[] = "BACKEND VERDICT CASE REASON LINK";
static const char HEX_DIGITS[] = "0123456789abcdefABCDEF";

static bool starts_with(const char *text, const char *start) {
    return strncasecmp(text, start, strlen(start)) == 0;
}

// Text that is pasted from a web page brings no-break and zero-width spaces, and joined files bring
// byte order marks.
static size_t blank_length(const char *at) {
    static const char *const BLANKS[] = {" ", "\t", "\f", "\u00a0", "\u202f", "\u200b", "\ufeff"};
    for (int i = 0; i < COUNT_OF(BLANKS); i++)
        if (starts_with(at, BLANKS[i]))
            return strlen(BLANKS[i]);
    return 0;
}

static const char *skip_blanks(const char *at) {
    while (blank_length(at))
        at += blank_length(at);
    return at;
}

static const char *skip_word(const char *at) {
    while (*at && !blank_length(at))
        at++;
    return at;
}

static const char *take_word(Arena *arena, const char **at) {
    const char *start = *at, *end = skip_word(start);
    *at = skip_blanks(end);
    return arena_string(arena, start, (size_t)(end - start));
}

// After a backslash: \xNN, or a character that stands for itself.
static char take_escape(const char **at) {
    const char *text = *at;
    if (text[0] != 'x' || strspn(text + 1, HEX_DIGITS) < 2)
        return *(*at)++;
    *at += 3;
    return (char)strtol((const char[]){text[1], text[2], '\0'}, NULL, 16);
}

// A word, or anything in double quotes.
static bool take_name(Arena *arena, const char **at, const char **name, Diagnostic *diagnostic) {
    if (**at != '"') {
        *name = take_word(arena, at);
        return true;
    }
    Text text = {arena};
    const char *next = *at + 1;
    while (*next && *next != '"') {
        char character = *next++;
        text_add_char(&text, character == '\\' && *next ? take_escape(&next) : character);
    }
    *name = text_string(&text);
    if (!*next)
        return diagnose(diagnostic, "a quote is not closed");
    if (skip_word(next + 1) != next + 1)
        return diagnose(diagnostic, "a space must follow the closing quote");
    *at = skip_blanks(next + 1);
    return strlen(*name) == text.length || diagnose(diagnostic, "a name cannot hold \\x00");
}

static char *lower_case(Arena *arena, const char *text) {
    char *copy = arena_printf(arena, "%s", text);
    for (char *at = copy; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return copy;
}

static bool refuse_verdict(const char *name, Diagnostic *diagnostic) {
    const char *names[VERDICT_COUNT];
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        names[verdict] = verdict_name((Verdict)verdict);
    const char *nearest = text_nearest(name, names, VERDICT_COUNT);
    return nearest
               ? diagnose(diagnostic, "unknown verdict '%.60s'; did you mean '%s'?", name, nearest)
               : diagnose(diagnostic,
                          "'%.60s' is no verdict; a line is %s, and a comment starts with #", name,
                          LAYOUT);
}

static bool parse_verdicts(Arena *arena, const char *word, unsigned *verdicts,
                           Diagnostic *diagnostic) {
    for (char *rest = lower_case(arena, word); rest;) {
        const char *name = strsep(&rest, "|");
        Verdict verdict;
        if (!verdict_parse(name, &verdict))
            return refuse_verdict(name, diagnostic);
        if (verdict == VERDICT_INTERNAL)
            return diagnose(diagnostic, "'internal' cannot be accepted: nothing was tested");
        *verdicts |= known_verdict_bit(verdict);
    }
    return *verdicts != known_verdict_bit(VERDICT_PASS) ||
           diagnose(diagnostic, "a case that passes needs no entry: remove the line");
}

static bool parse_subject(Arena *arena, const char **at, KnownLine *line, Diagnostic *diagnostic) {
    KnownEntry *entry = line->entry;
    if (!starts_with(*at, FINDING_PREFIX))
        return take_name(arena, at, &entry->path, diagnostic) &&
               (*entry->path || diagnose(diagnostic, "the case is missing"));
    *at = skip_blanks(*at + strlen(FINDING_PREFIX));
    line->id_start = (size_t)(*at - line->text);
    entry->finding = lower_case(arena, take_word(arena, at));
    return (strlen(entry->finding) == ID_LENGTH &&
            strspn(entry->finding, HEX_DIGITS) == ID_LENGTH) ||
           diagnose(diagnostic, "a finding's id has %d hexadecimal digits, unlike '%.60s'",
                    ID_LENGTH, entry->finding);
}

// Where the field that `at` follows has ended.
static size_t end_of_field(const char *text, const char *at) {
    const char *end = text;
    for (const char *word = skip_blanks(text); word < at; word = skip_blanks(end))
        end = skip_word(word);
    return (size_t)(end - text);
}

// Any other word that starts so is a reason, as it was before there were pins.
static bool is_digest_field(const char *at, const char *name) {
    if (!starts_with(at, name))
        return false;
    const char *end = skip_word(at);
    at += strlen(name);
    if (starts_with(at, DIGEST_ANY) && at + strlen(DIGEST_ANY) == end)
        return true;
    while (strspn(at, HEX_DIGITS) == ID_LENGTH && at[ID_LENGTH] == '|')
        at += ID_LENGTH + 1;
    return strspn(at, HEX_DIGITS) == ID_LENGTH && at + ID_LENGTH == end;
}

static bool is_fails_field(const char *at) {
    if (!starts_with(at, FAILS))
        return false;
    const char *first = at + strlen(FAILS);
    size_t length = strspn(first, "abcdefghijklmnopqrstuvwxyz0123456789_.");
    DType dtype;
    return length > 0 && (first[length] == '(' || dtype_parse(first, length, &dtype));
}

static bool is_pin_field(const char *at) {
    return is_digest_field(at, GOT) || is_digest_field(at, NEAR) || is_fails_field(at) ||
           starts_with(at, WITNESS);
}

static bool take_witness(Arena *arena, const char **at, const char **witness,
                         Diagnostic *diagnostic) {
    const char *start = strchr(*at, '{'), *end = start;
    cJSON *object = cJSON_ParseWithOpts(start, &end, false);
    bool is_whole = object && skip_word(end) == end;
    cJSON_Delete(object);
    if (!is_whole)
        return diagnose(diagnostic, "the JSON after case= is damaged; remove that field, and pin "
                                    "the entry again with --update-known");
    *witness = arena_string(arena, start, (size_t)(end - start));
    *at = skip_blanks(end);
    return true;
}

static bool parse_pin(Arena *arena, const char **at, Pin *pin, Diagnostic *diagnostic) {
    while (is_pin_field(*at)) {
        const char **part = starts_with(*at, GOT)     ? &pin->got
                            : starts_with(*at, NEAR)  ? &pin->near
                            : starts_with(*at, FAILS) ? &pin->fails
                                                      : &pin->witness;
        if (*part)
            break;
        if (part != &pin->witness)
            *part = lower_case(arena, strchr(take_word(arena, at), '=') + 1);
        else if (!take_witness(arena, at, part, diagnostic))
            return false;
    }
    return true;
}

static bool parse_fields(Arena *arena, const char **at, KnownLine *line, Diagnostic *diagnostic) {
    line->fields_start = end_of_field(line->text, *at);
    if (starts_with(*at, SAYS_OPENING)) {
        *at = strchr(*at, '"');
        if (!take_name(arena, at, &line->entry->says, diagnostic))
            return false;
    }
    if (!parse_pin(arena, at, &line->entry->pin, diagnostic))
        return false;
    line->fields_end = end_of_field(line->text, *at);
    return true;
}

// The link is the last word that is one.
static void parse_remark(Arena *arena, const char *at, KnownEntry *entry) {
    const char *start = *at == '#' && blank_length(at + 1) ? skip_blanks(at + 1) : at;
    const char *end = start;
    for (at = start; *at;) {
        const char *word_end = skip_word(at), *word = take_word(arena, &at);
        bool is_link = starts_with(word, "https://") || starts_with(word, "http://");
        if (is_link)
            entry->link = word;
        if (!is_link || *at)
            end = word_end;
    }
    if (end > start)
        entry->reason = arena_string(arena, start, (size_t)(end - start));
}

static bool parse_entry(Arena *arena, KnownLine *line, Diagnostic *diagnostic) {
    KnownEntry *entry = line->entry = ARENA_NEW(arena, KnownEntry);
    const char *at = skip_blanks(line->text);
    if (!take_name(arena, &at, &entry->backend, diagnostic))
        return false;
    if (!*entry->backend || !*at)
        return diagnose(diagnostic, "a line is %s, and a comment starts with #", LAYOUT);
    line->verdicts_start = (size_t)(at - line->text);
    line->verdicts_end = (size_t)(skip_word(at) - line->text);
    if (!parse_verdicts(arena, take_word(arena, &at), &entry->verdicts, diagnostic) ||
        !parse_subject(arena, &at, line, diagnostic) || !parse_fields(arena, &at, line, diagnostic))
        return false;
    parse_remark(arena, at, entry);
    return true;
}

static bool parse_version(Arena *arena, const char *at, Diagnostic *diagnostic) {
    const char *version = take_word(arena, &at);
    if (!*version || version[strspn(version, "0123456789")] || (*at && *at != '#'))
        return diagnose(diagnostic, "expected '%s %d'", VERSION_WORD, KNOWN_FORMAT_VERSION);
    return strtol(version, NULL, 10) == KNOWN_FORMAT_VERSION ||
           diagnose(diagnostic, "the file has format %.20s, and this edgewise reads format %d",
                    version, KNOWN_FORMAT_VERSION);
}

static bool parse_line(Arena *arena, KnownText *text, KnownLine *line, Diagnostic *diagnostic) {
    const char *at = skip_blanks(line->text);
    if (!*at || *at == '#')
        return true;
    if (starts_with(at, "<<<<<<<") || starts_with(at, "=======") || starts_with(at, ">>>>>>>"))
        return diagnose(diagnostic, "a merge conflict is left in the file");
    if (strcasecmp(take_word(arena, &at), VERSION_WORD) != 0)
        return parse_entry(arena, line, diagnostic);
    text->has_version = true;
    return parse_version(arena, at, diagnostic);
}

bool known_text_parse(Arena *arena, const void *bytes, size_t length, KnownText *text,
                      Diagnostic *diagnostic) {
    const char *at = text_copy_as_utf8(arena, bytes, &length);
    if (!at)
        return diagnose(diagnostic, "line 1: the text is not valid UTF-16: save it as UTF-8");
    const char *end = at + length;
    *text = (KnownText){.newline = strstr(at, "\r\n") ? "\r\n" : "\n"};
    while (at < end) {
        size_t width = strcspn(at, "\r\n");
        if (!at[width] && at + width < end)
            return diagnose(diagnostic, "line %d: a zero byte: save the file as UTF-8 text",
                            text->count + 1);
        KnownLine line = {arena_string(arena, at, width)};
        if (!parse_line(arena, text, &line, diagnostic))
            return diagnose_within(diagnostic, "line %d", text->count + 1);
        ARENA_PUSH(arena, text->lines, text->count, line);
        at += width;
        at += starts_with(at, "\r\n") ? 2 : *at != '\0';
    }
    return true;
}

const char *known_text_print(Arena *arena, const KnownText *text) {
    Text out = {arena};
    if (!text->has_version)
        text_printf(&out, "%s %d%s# %s%s", VERSION_WORD, KNOWN_FORMAT_VERSION, text->newline,
                    LAYOUT, text->newline);
    for (int i = 0; i < text->count; i++)
        if (text->lines[i].text)
            text_printf(&out, "%s%s", text->lines[i].text, text->newline);
    return text_string(&out);
}

const char *known_verdicts_text(Arena *arena, unsigned verdicts) {
    Text text = {arena};
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (verdicts & known_verdict_bit((Verdict)verdict))
            text_printf(&text, "%s%s", text.length ? "|" : "", verdict_name((Verdict)verdict));
    return text_string(&text);
}

static void replace_line(Arena *arena, KnownLine *line, const char *text) {
    Diagnostic diagnostic;
    *line = (KnownLine){text};
    if (!parse_entry(arena, line, &diagnostic))
        bug("a written entry cannot be read: %s", diagnostic.message);
}

static void replace_part(Arena *arena, KnownLine *line, size_t start, size_t end,
                         const char *part) {
    replace_line(arena, line,
                 arena_printf(arena, "%.*s%s%s", (int)start, line->text, part, line->text + end));
}

void known_text_set_verdicts(Arena *arena, KnownLine *line, unsigned verdicts) {
    replace_part(arena, line, line->verdicts_start, line->verdicts_end,
                 known_verdicts_text(arena, verdicts));
}

static const char *escape_in_quotes(Arena *arena, const char *name) {
    Text text = {arena};
    for (const char *at = name; *at; at++)
        text_printf(&text, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
    return escape_line(arena, text_string(&text));
}

static const char *quote(Arena *arena, const char *name) {
    const char *escaped = escape_in_quotes(arena, name);
    bool plain = strcmp(escaped, name) == 0 && !*skip_word(name) && !strchr("#<=>", *name) &&
                 !starts_with(name, FINDING_PREFIX) && !starts_with(name, VERSION_WORD);
    return plain ? name : arena_printf(arena, "\"%s\"", escaped);
}

static const char *fields_text(Arena *arena, const char *says, const Pin *pin) {
    Text text = {arena};
    if (says)
        text_printf(&text, " %s%s\"", SAYS_OPENING, escape_in_quotes(arena, says));
    const char *const parts[][2] = {{GOT, pin->got},
                                    {NEAR, pin->near},
                                    {FAILS, pin->fails},
                                    {WITNESS, pin->witness ? pin->witness + 1 : NULL}};
    for (int i = 0; i < COUNT_OF(parts); i++)
        if (parts[i][1])
            text_printf(&text, " %s%s", parts[i][0], parts[i][1]);
    return text.length ? arena_printf(arena, " %s", text_string(&text)) : "";
}

// What starts a reason that would otherwise be read as a field before it.
static const char *reason_mark(const char *reason) {
    const char *at = skip_blanks(reason);
    return starts_with(at, SAYS_OPENING) || is_pin_field(at) ? "# " : "";
}

void known_text_set_fields(Arena *arena, KnownLine *line, const char *says, const Pin *pin) {
    bool exposes_reason = *reason_mark(line->text + line->fields_end);
    replace_part(
        arena, line, line->fields_start, line->fields_end,
        arena_printf(arena, "%s%s", fields_text(arena, says, pin), exposes_reason ? "  #" : ""));
}

void known_text_set_id(Arena *arena, KnownLine *line, const char *id) {
    replace_part(arena, line, line->id_start, line->id_start + ID_LENGTH, id);
}

void known_text_append(Arena *arena, KnownText *text, const KnownEntry *entry) {
    Text written = {arena};
    text_printf(&written, "%s  %-12s  %s%s", quote(arena, entry->backend),
                known_verdicts_text(arena, entry->verdicts), entry->path ? "" : FINDING_PREFIX,
                entry->path ? quote(arena, entry->path) : entry->finding);
    text_add(&written, fields_text(arena, entry->says, &entry->pin));
    if (entry->reason)
        text_printf(&written, "  %s%s", reason_mark(entry->reason),
                    escape_line(arena, entry->reason));
    if (entry->link)
        text_printf(&written, "  %s", escape_line(arena, entry->link));
    KnownLine line;
    replace_line(arena, &line, text_string(&written));
    ARENA_PUSH(arena, text->lines, text->count, line);
}

void known_text_append_gap(Arena *arena, KnownText *text) {
    int last = text->count - 1;
    while (last >= 0 && !text->lines[last].text)
        last--;
    if (last >= 0 && *skip_blanks(text->lines[last].text))
        ARENA_PUSH(arena, text->lines, text->count, (KnownLine){""});
}
