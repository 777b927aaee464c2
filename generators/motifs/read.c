#include "generators/motifs/read.h"

#include <ctype.h>

#include "corpus/case/case_file.h"
#include "corpus/case/files.h"
#include "corpus/case/gzip.h"
#include "generators/motifs/header.h"

typedef struct {
    Arena *arena;
    const char *file, *at;
    int number;     // of the line that `at` is in
    MotifLine line; // the next statement; its text is NULL at the end
    bool indented;
} Reader;

static bool at_line_end(const Reader *reader) {
    return !*reader->at || *reader->at == '\n' || *reader->at == '\r';
}

static void take_line_end(Reader *reader) {
    reader->at += reader->at[0] == '\r' && reader->at[1] == '\n' ? 2 : *reader->at != '\0';
    reader->number++;
}

// Adds the rest of the line but for its comment, and returns how many more brackets are open.
static int take_code(Reader *reader, Text *text) {
    int opened = 0;
    for (char quote = 0; !at_line_end(reader) && (quote || *reader->at != '#'); reader->at++) {
        char byte = *reader->at;
        if (byte == '\'' || byte == '"')
            quote = (char)(!quote ? byte : byte == quote ? 0 : quote);
        opened += quote ? 0 : (byte == '(' || byte == '[') - (byte == ')' || byte == ']');
        text_add_char(text, byte);
    }
    reader->at += strcspn(reader->at, "\r\n");
    while (text->length > 0 && isspace((unsigned char)text->bytes[text->length - 1]))
        text->length--;
    return opened;
}

static bool takes_backslash(Text *text) {
    bool has = text->length > 0 && text->bytes[text->length - 1] == '\\';
    text->length -= has;
    return has;
}

// A bracket that is left open ends at the next motif, so that the error is one motif's.
static void advance(Reader *reader) {
    Text text = {reader->arena};
    for (int depth = 0; *reader->at;) {
        if (text.length > 0 && (*reader->at == '@' || strncmp(reader->at, "def ", 4) == 0))
            break;
        size_t indent = strspn(reader->at, " \t");
        if (text.length == 0) {
            reader->indented = indent > 0;
            reader->line.number = reader->number;
        } else {
            text_add_char(&text, ' ');
        }
        reader->at += indent;
        depth += take_code(reader, &text);
        take_line_end(reader);
        if (!takes_backslash(&text) && text.length > 0 && depth <= 0)
            break;
    }
    reader->line.text = text.length ? arena_string(reader->arena, text.bytes, text.length) : NULL;
}

static bool read_header(Reader *reader, Motif *motif, Diagnostic *diagnostic) {
    if (*reader->line.text == '@') {
        Lexer lexer = lexer_start(reader->arena, reader->line.text, diagnostic);
        if (!header_parse_weight(&lexer, &motif->weight))
            return false;
        advance(reader);
    }
    if (!reader->line.text)
        return diagnose(diagnostic, "no motif follows the weight");
    motif->line = reader->line.number;
    Lexer lexer = lexer_start(reader->arena, reader->line.text, diagnostic);
    return header_parse(&lexer, motif) && motif_within_limits(motif, diagnostic);
}

static bool read_motif(Reader *reader, MotifList *list, Diagnostic *diagnostic) {
    Motif motif = {.file = reader->file, .weight = USUAL_MOTIF_WEIGHT};
    if (!read_header(reader, &motif, diagnostic))
        return diagnose_within(diagnostic, "%s:%d", reader->file, reader->line.number);
    for (advance(reader); reader->line.text && reader->indented; advance(reader))
        ARENA_PUSH(reader->arena, motif.body, motif.body_count, reader->line);
    if (!motif.body_count)
        return diagnose(diagnostic, "%s: it has no body; indent its statements",
                        motif_place(reader->arena, &motif, motif.line));
    ARENA_PUSH(reader->arena, list->items, list->count, motif);
    return true;
}

bool motifs_parse(Arena *arena, const char *file, const char *text, MotifList *list,
                  Diagnostic *diagnostic) {
    Reader reader = {arena, file, text, 1};
    advance(&reader);
    if (!reader.line.text)
        return diagnose(diagnostic, "%s: it holds no motif", file);
    while (reader.line.text)
        if (!read_motif(&reader, list, diagnostic))
            return false;
    return true;
}

static bool read_case(Arena *arena, const char *path, const Text *contents, MotifList *list,
                      Diagnostic *diagnostic) {
    Case *source = ARENA_NEW(arena, Case);
    if (!case_decode_program(arena, contents->bytes, contents->length, source, diagnostic))
        return diagnose_within(diagnostic, "%s", path);
    Motif motif = motif_of_case(arena, path, source);
    ARENA_PUSH(arena, list->items, list->count, motif);
    return motif_within_limits(&motif, diagnostic) || diagnose_within(diagnostic, "%s", path);
}

bool motifs_load(Arena *arena, const char *path, MotifList *list, Diagnostic *diagnostic) {
    Text contents = {arena};
    if (!file_read(path, MAX_TEXT_BYTES, &contents, diagnostic))
        return false;
    size_t length = contents.length;
    if (gzip_detect(text_string(&contents), length))
        return read_case(arena, path, &contents, list, diagnostic);
    const char *text = text_copy_as_utf8(arena, text_string(&contents), &length);
    if (!text || strlen(text) != length)
        return diagnose(diagnostic, "%s: it is not text in UTF-8 or UTF-16", path);
    return text[strspn(text, " \t\r\n")] == '{'
               ? read_case(arena, path, &contents, list, diagnostic)
               : motifs_parse(arena, path, text, list, diagnostic);
}
