#include "corpus/case/json_syntax.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "corpus/case/limits.h"

enum { LONGEST_SHOWN = 24 };

typedef struct {
    const char *start, *at, *end;
    const char *copied; // the outline is complete up to here
    Text *outline;
    Diagnostic *diagnostic;
    ptrdiff_t data_bytes; // so far
} Scanner;

int utf8_length(const char *string) {
    const unsigned char *bytes = (const unsigned char *)string;
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
        return 0;
    static const unsigned LEAST[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    int length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    unsigned code = bytes[0] & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < LEAST[length] || code > 0x10ffff || surrogate ? 0 : length;
}

const char *json_skip_space(const char *at) {
    while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')
        at++;
    return at;
}

static const char *skip_word(const char *at) {
    while (isalnum((unsigned char)*at) || *at == '.' || *at == '-' || *at == '+')
        at++;
    return at;
}

const char *json_skip_scalar(const char *at) {
    if (*at != '"')
        return skip_word(at);
    for (at++; *at != '"'; at++)
        at += *at == '\\';
    return at + 1;
}

// Puts the scanner's place before the diagnostic. Columns count characters.
static bool place(Scanner *scanner) {
    int line = 1, column = 1;
    for (const char *at = scanner->start; at < scanner->at; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + ((*at & 0xc0) != 0x80);
    }
    return diagnose_within(scanner->diagnostic, "line %d, column %d: invalid JSON", line, column);
}

static bool refuse(Scanner *scanner, const char *cause) {
    diagnose(scanner->diagnostic, "%s", cause);
    return place(scanner);
}

static bool expected(Scanner *scanner, const char *what) {
    const char *at = scanner->at;
    ptrdiff_t word = skip_word(at) - at;
    int shown = word > LONGEST_SHOWN ? LONGEST_SHOWN : word ? (int)word : 1;
    if (at == scanner->end)
        diagnose(scanner->diagnostic, "expected %s, but the file ends here", what);
    else if (isprint((unsigned char)*at))
        diagnose(scanner->diagnostic, "expected %s, found '%.*s'", what, shown, at);
    else
        diagnose(scanner->diagnostic, "expected %s, found the byte 0x%02x", what, *at & 0xffU);
    return place(scanner);
}

static bool take(Scanner *scanner, char punctuation) {
    scanner->at = json_skip_space(scanner->at);
    bool there = *scanner->at == punctuation;
    scanner->at += there;
    return there;
}

// The code unit of "\uXXXX", or -1.
static long escaped_unit(const char *at) {
    if (at[0] != '\\' || at[1] != 'u')
        return -1;
    char digits[5] = {0};
    for (int i = 0; i < 4; i++) {
        if (!isxdigit((unsigned char)at[2 + i]))
            return -1;
        digits[i] = at[2 + i];
    }
    return strtol(digits, NULL, 16);
}

static bool scan_escape(Scanner *scanner) {
    if (scanner->at[1] && strchr("\"\\/bfnrt", scanner->at[1])) {
        scanner->at += 2;
        return true;
    }
    long unit = escaped_unit(scanner->at);
    if (unit < 0)
        return refuse(scanner, "a string has a malformed escape");
    if (unit == 0)
        return refuse(scanner, "a string holds a NUL character (\\u0000)");
    bool pair = unit >> 10 == 0xd800 >> 10 && escaped_unit(scanner->at + 6) / 0x400 == 0xdc00 >> 10;
    if (!pair && unit >= 0xd800 && unit <= 0xdfff)
        return refuse(scanner, "a string has half of a surrogate pair");
    scanner->at += pair ? 12 : 6;
    return true;
}

static bool scan_string(Scanner *scanner) {
    for (scanner->at++; *scanner->at != '"';) {
        if ((unsigned char)*scanner->at < ' ')
            return expected(scanner, "a closing quote");
        int length = utf8_length(scanner->at);
        if (length == 0)
            return refuse(scanner, "the text is not valid UTF-8");
        if (*scanner->at != '\\')
            scanner->at += length;
        else if (!scan_escape(scanner))
            return false;
    }
    scanner->at++;
    return true;
}

static bool take_digits(const char **at) {
    const char *first = *at;
    while (isdigit((unsigned char)**at))
        ++*at;
    return *at > first;
}

static bool is_number(const char *at, const char *end) {
    at += *at == '-';
    if (*at == '0')
        at++;
    else if (!take_digits(&at))
        return false;
    if (*at == '.') {
        at++;
        if (!take_digits(&at))
            return false;
    }
    if (*at == 'e' || *at == 'E') {
        at += at[1] == '+' || at[1] == '-' ? 2 : 1;
        if (!take_digits(&at))
            return false;
    }
    return at == end;
}

static bool is_word(const char *at, const char *end) {
    static const char *const KNOWN[] = {"true", "false", "null", "NaN", "Infinity", "-Infinity"};
    size_t length = (size_t)(end - at);
    for (int i = 0; i < COUNT_OF(KNOWN); i++)
        if (strlen(KNOWN[i]) == length && memcmp(at, KNOWN[i], length) == 0)
            return true;
    return false;
}

// Replaces the text from `first` up to the scanner by its offset.
static void leave_out(Scanner *scanner, const char *first) {
    text_add_bytes(scanner->outline, scanner->copied, (size_t)(first - scanner->copied));
    text_add_int(scanner->outline, first - scanner->start);
    scanner->copied = scanner->at;
}

// Whether the array at `at` closes before any object opens. The text is not yet checked.
static bool holds_no_object(const char *at) {
    for (int open = 0; *at && *at != '{'; at++) {
        if (*at == '"')
            for (at++; *at != '"'; at++)
                if (!*at || *at == '\\')
                    return false;
        open += (*at == '[') - (*at == ']');
        if (open == 0)
            return true;
    }
    return false;
}

static bool scan_value(Scanner *scanner, int depth, bool outlined);

static bool scan_member(Scanner *scanner, int depth) {
    const char *key = scanner->at = json_skip_space(scanner->at);
    if (*key != '"')
        return expected(scanner, "a key in double quotes");
    if (!scan_string(scanner))
        return false;
    if (!take(scanner, ':'))
        return expected(scanner, "':'");
    const char *value = json_skip_space(scanner->at);
    bool bulk = strncmp(key, "\"data\"", 6) == 0 && *value == '[' && holds_no_object(value);
    if (!scan_value(scanner, depth, !bulk))
        return false;
    if (bulk) {
        leave_out(scanner, value);
        scanner->data_bytes += scanner->at - value;
    }
    return true;
}

static bool scan_container(Scanner *scanner, int depth, bool outlined) {
    if (depth > MAX_NESTING) {
        diagnose(scanner->diagnostic, "nesting is too deep: the limit is %d", MAX_NESTING);
        return place(scanner);
    }
    bool object = *scanner->at++ == '{';
    char closer = object ? '}' : ']';
    if (take(scanner, closer))
        return true;
    do {
        if (!(object ? scan_member(scanner, depth) : scan_value(scanner, depth, outlined)))
            return false;
    } while (take(scanner, ','));
    return take(scanner, closer) || expected(scanner, object ? "',' or '}'" : "',' or ']'");
}

static bool scan_value(Scanner *scanner, int depth, bool outlined) {
    const char *first = scanner->at = json_skip_space(scanner->at);
    if (outlined && first - scanner->start - scanner->data_bytes > MAX_TEXT_BYTES)
        return diagnose(scanner->diagnostic,
                        "the JSON is too large: the limit is %d MiB, beside the data of tensors",
                        MAX_TEXT_BYTES >> 20);
    if (*first == '{' || *first == '[')
        return scan_container(scanner, depth + 1, outlined);
    if (*first == '"')
        return scan_string(scanner);
    const char *end = skip_word(first);
    if (!is_number(first, end) && !is_word(first, end))
        return expected(scanner, "a value");
    scanner->at = end;
    if (outlined && !islower((unsigned char)*first)) // true, false and null stay
        leave_out(scanner, first);
    return true;
}

bool json_syntax_check(const char *text, size_t length, Text *outline, Diagnostic *diagnostic) {
    Scanner scanner = {text, text, text + length, text, outline, diagnostic};
    if (!scan_value(&scanner, 0, true))
        return false;
    text_add_bytes(outline, scanner.copied, (size_t)(scanner.at - scanner.copied));
    scanner.at = json_skip_space(scanner.at);
    return scanner.at == scanner.end || expected(&scanner, "no trailing text after the document");
}
