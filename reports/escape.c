// The escapes of escape.h, all on one UTF-8 decoder.
#include "reports/escape.h"

#include <ctype.h>
#include <string.h>

enum { STRAY_BYTE = -1 };

typedef struct {
    int32_t code; // or STRAY_BYTE
    size_t length;
} Character;

static Character decode(const char *string) {
    static const int32_t SMALLEST[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)string;
    const Character stray = {STRAY_BYTE, 1};
    if (bytes[0] < 0x80)
        return (Character){bytes[0], 1};
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return stray;
    size_t length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    int32_t code = bytes[0] & (0x7f >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return stray;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < SMALLEST[length] || code > 0x10ffff || surrogate ? stray
                                                                   : (Character){code, length};
}

static bool is_printable(int32_t code) {
    bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    bool turns_direction = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    bool breaks_line = code == 0x2028 || code == 0x2029;
    return !control && !breaks_line && !turns_direction && code != 0xfffe && code != 0xffff;
}

// Keeps the printable characters, and those in `kept`.
static const char *escape_bytes(Arena *arena, const char *string, const char *kept) {
    Text text = {arena};
    for (Character next; *string; string += next.length) {
        next = decode(string);
        if (is_printable(next.code) || strchr(kept, *string))
            text_add_bytes(&text, string, next.length);
        else
            for (size_t i = 0; i < next.length; i++)
                text_printf(&text, "\\x%02x", (unsigned char)string[i]);
    }
    return text_string(&text);
}

const char *escape_utf8(Arena *arena, const char *string) {
    Text text = {arena};
    for (Character next; *string; string += next.length) {
        next = decode(string);
        if (next.code == STRAY_BYTE)
            text_add(&text, "\xef\xbf\xbd");
        else
            text_add_bytes(&text, string, next.length);
    }
    return text_string(&text);
}

const char *escape_terminal(Arena *arena, const char *string) {
    return escape_bytes(arena, string, "\n\t");
}

const char *escape_line(Arena *arena, const char *string) {
    return escape_bytes(arena, string, "");
}

typedef void Speller(Text *text, int32_t code);

static void spell_as_byte(Text *text, int32_t code) {
    text_printf(text, "\\x%02x", (unsigned)code);
}

static void spell_for_xml(Text *text, int32_t code) {
    text_printf(text, "&#%d;", code);
}

// GitHub Actions trims a line before it looks for "::". Whatever is not ASCII counts as blank here,
// which covers each of Unicode's spaces. The string may start a line, and anything may follow it.
static const char *disarm_commands(Arena *arena, const char *string, Speller *spell) {
    Text text = {arena};
    bool starts_line = true;
    for (const char *at = string; *at; at++) {
        bool starts_command = starts_line && at[0] == ':' && (at[1] == ':' || !at[1]);
        if (starts_command || text_starts_ci_tag(at))
            spell(&text, *at);
        else
            text_add_char(&text, *at);
        starts_line = *at == '\n' || (starts_line && !isgraph((unsigned char)*at));
    }
    return text_string(&text);
}

const char *escape_log(Arena *arena, const char *string) {
    return disarm_commands(arena, escape_terminal(arena, string), spell_as_byte);
}

const char *escape_json(Arena *arena, const char *json) {
    Text text = {arena};
    for (Character next; *json; json += next.length) {
        next = decode(json);
        if (text_starts_ci_tag(json) || (next.code != STRAY_BYTE && !is_printable(next.code)))
            text_printf(&text, "\\u%04x", (unsigned)next.code);
        else
            text_add_bytes(&text, json, next.length);
    }
    return text_string(&text);
}

static const char *replace_each(Arena *arena, const char *string, const char *characters,
                                const char *const *replacements) {
    Text text = {arena};
    for (; *string; string++) {
        const char *found = strchr(characters, *string);
        if (found)
            text_add(&text, replacements[found - characters]);
        else
            text_add_char(&text, *string);
    }
    return text_string(&text);
}

const char *escape_xml(Arena *arena, const char *string) {
    static const char *const ENTITIES[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    const char *text = replace_each(arena, escape_terminal(arena, string), "&<>\"", ENTITIES);
    return disarm_commands(arena, text, spell_for_xml);
}

static const char *escape_log_line(Arena *arena, const char *string) {
    return escape_log(arena, escape_line(arena, string));
}

const char *escape_shell(Arena *arena, const char *string) {
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                "_-+./:,=@";
    static const char *const IN_QUOTES[] = {"'\\''"};
    static const char *const IN_DOLLAR_QUOTES[] = {"\\'", "\\\\"};
    bool prints_as_is = strcmp(escape_log_line(arena, string), string) == 0;
    if (prints_as_is && *string && string[strspn(string, PLAIN)] == '\0')
        return string;
    if (prints_as_is)
        return arena_printf(arena, "'%s'", replace_each(arena, string, "'", IN_QUOTES));
    return arena_printf(
        arena, "$'%s'",
        escape_log_line(arena, replace_each(arena, string, "'\\", IN_DOLLAR_QUOTES)));
}

// More backticks than any run of them in the string, and at least `least`.
static const char *fence_for(Arena *arena, const char *string, size_t least) {
    size_t length = least;
    for (const char *at = strchr(string, '`'); at; at = strchr(at + strspn(at, "`"), '`'))
        length = strspn(at, "`") >= length ? strspn(at, "`") + 1 : length;
    return memset(arena_alloc(arena, length + 1), '`', length);
}

const char *escape_markdown_code(Arena *arena, const char *string) {
    const char *line = escape_line(arena, string), *fence = fence_for(arena, line, 1);
    const char *space = fence[1] || !*line ? " " : "";
    return escape_log(arena, arena_printf(arena, "%s%s%s%s%s", fence, space, line, space, fence));
}

const char *escape_markdown_block(Arena *arena, const char *language, const char *string) {
    const char *text = escape_terminal(arena, string), *fence = fence_for(arena, text, 3);
    bool ends_line = *text && text[strlen(text) - 1] == '\n';
    return escape_log(arena, arena_printf(arena, "%s%s\n%s%s%s\n", fence, language, text,
                                          ends_line ? "" : "\n", fence));
}
