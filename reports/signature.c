// Signatures, and the stable normalized message of a noisy message.
#include "reports/signature.h"

#include <ctype.h>
#include <string.h>

#include "oracles/survey.h"
#include "reports/title.h"

enum { LONGEST_NORMALIZED = 200, LONGEST_QUOTED_NAME = 40 };

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

// The length of "[2, 3]", "{2,3}" or "(n0, 1)" at `at`, or 0.
static size_t shape_length(const char *at) {
    static const char OPENING[] = "[({", CLOSING[] = "])}";
    const char *bracket = strchr(OPENING, *at);
    if (!bracket || (at[0] == '(' && at[1] == ')'))
        return 0;
    size_t length = 1 + strspn(at + 1, "0123456789nsu?*+-, ");
    return at[length] == CLOSING[bracket - OPENING] ? length + 1 : 0;
}

// The length of "/usr/lib/" in "/usr/lib/a.so", or 0.
static size_t folder_length(const char *at) {
    if (*at != '/')
        return 0;
    const char *last = memrchr(at, '/', strcspn(at, " \t\n'\":,)"));
    return last > at ? (size_t)(last - at) + 1 : 0;
}

// The length of 'x_3' at `at`, or 0. A name without a digit, such as an operator's, says something.
static size_t numbered_name_length(const char *at) {
    if (*at != '\'' && *at != '"')
        return 0;
    size_t length = 1;
    bool numbered = false;
    for (; is_word_character(at[length]) && length < LONGEST_QUOTED_NAME; length++)
        numbered |= isdigit((unsigned char)at[length]) != 0;
    return numbered && at[length] == *at ? length + 1 : 0;
}

static size_t add_word(Text *normalized, const char *at) {
    size_t length = 0;
    bool number = isdigit((unsigned char)*at);
    while (is_word_character(at[length]) || (number && at[length] == '.' && at[length + 1] > ' '))
        length++;
    DType dtype;
    if (number)
        text_add_char(normalized, 'N');
    else if (dtype_parse(at, length, &dtype) && strncmp(at, "int", length) != 0)
        text_add(normalized, "DTYPE");
    else
        for (size_t i = 0; i < length; i++)
            if (!isdigit((unsigned char)at[i]))
                text_add_char(normalized, at[i]);
    return length;
}

// Adds what stands for the token at `at`, and returns that token's length.
static size_t add_token(Text *normalized, const char *at) {
    size_t length = shape_length(at);
    if (length) {
        text_add(normalized, "[SHAPE]");
        return length;
    }
    length = numbered_name_length(at);
    if (length) {
        text_add(normalized, "NAME");
        return length;
    }
    length = folder_length(at);
    if (length)
        return length;
    if (*at == '-' && isdigit((unsigned char)at[1]))
        return 1;
    if (is_word_character(*at))
        return add_word(normalized, at);
    if (isgraph((unsigned char)*at))
        text_add_char(normalized, *at);
    else if (normalized->length > 0 && normalized->bytes[normalized->length - 1] != ' ')
        text_add_char(normalized, ' ');
    return 1;
}

const char *signature_normalize(Arena *arena, const char *message) {
    Text normalized = {arena};
    const char *at = message + strspn(message, " \t\r\n");
    while (*at && *at != '\n' && normalized.length < LONGEST_NORMALIZED)
        at += add_token(&normalized, at);
    if (normalized.length > 0 && normalized.bytes[normalized.length - 1] == ' ')
        normalized.bytes[--normalized.length] = '\0';
    return text_string(&normalized);
}

const char *signature_symptom(Arena *arena, const Outcome *outcome) {
    const char *verdict = verdict_name(outcome->verdict);
    if (!outcome->phase || verdict_is_wrong_result(outcome->verdict))
        return verdict;
    if (outcome->verdict == VERDICT_TIMEOUT)
        return arena_printf(arena, "%s in %s", verdict, outcome->phase);
    return arena_printf(arena, "%s in %s: %s", verdict, outcome->phase,
                        signature_normalize(arena, outcome->message));
}

bool signature_is_miscompilation(const Outcome *outcome) {
    return verdict_is_wrong_result(outcome->verdict) ||
           (outcome->verdict == VERDICT_CRASH && outcome->phase &&
            strcmp(outcome->phase, "run") == 0);
}

bool signature_same_symptom(Arena *arena, const Outcome *one, const Outcome *other) {
    return strcmp(signature_symptom(arena, one), signature_symptom(arena, other)) == 0;
}

static bool crashed_with(const Outcome *outcome, const char *words) {
    return outcome->verdict == VERDICT_CRASH && outcome->message && strstr(outcome->message, words);
}

bool signature_is_heap_corruption(const Outcome *outcome) {
    static const char *const COMPLAINTS[] = {"free(): ",
                                             "alloc(): ",
                                             "malloc_consolidate(): ",
                                             "munmap_chunk(): ",
                                             "double free or corruption",
                                             "corrupted size vs. prev_size",
                                             "corrupted double-linked list"};
    for (int i = 0; i < COUNT_OF(COMPLAINTS); i++)
        if (crashed_with(outcome, "SIGABRT") && crashed_with(outcome, COMPLAINTS[i]))
            return true;
    return false;
}

bool signature_may_share_corruption(const Outcome *one, const Outcome *other) {
    bool is_one = signature_is_heap_corruption(one), is_other = signature_is_heap_corruption(other);
    return (is_one || is_other) && (is_one || crashed_with(one, "SIGSEGV")) &&
           (is_other || crashed_with(other, "SIGSEGV"));
}

static bool crashed_without_symbol(const Outcome *outcome) {
    static const char NO_SYMBOL[] = "(no symbol)";
    return outcome->verdict == VERDICT_CRASH &&
           memmem(outcome->message, strcspn(outcome->message, "\n"), NO_SYMBOL, strlen(NO_SYMBOL));
}

// "killed by SIGSEGV" and no frames, from a library or from generated code. Where a backend has
// layers, the layer and the phase of a crash at compile time name the place well enough.
static bool crashed_without_place(const Outcome *outcome) {
    static const char KILLED[] = "killed by SIG";
    if (outcome->verdict != VERDICT_CRASH)
        return false;
    const char *message = outcome->message;
    const char *killed = memmem(message, strcspn(message, "\n"), KILLED, strlen(KILLED));
    if (!killed || (outcome->layer && !signature_is_miscompilation(outcome)))
        return false;
    const char *rest = killed + strlen(KILLED);
    rest += strcspn(rest, " \n");
    return *rest != ' ' || rest[1] == '(';
}

bool signature_needs_traits(const Outcome *outcome) {
    return verdict_is_wrong_result(outcome->verdict) || outcome->verdict == VERDICT_TIMEOUT ||
           crashed_without_symbol(outcome) || crashed_without_place(outcome);
}

// A memory planner sees buffers and knows no operators. In a case that it breaks, they are only the
// scaffolding that makes buffers live and die, and endless others would serve.
static bool blames_memory_planner(const Outcome *outcome) {
    return outcome->layer && strcmp(outcome->layer, "memory") == 0 &&
           signature_is_miscompilation(outcome);
}

static const char *with_traits(Arena *arena, const char *text, const Traits *traits) {
    return arena_printf(arena, "%s: %s", text, traits ? traits_text(arena, traits) : "not reduced");
}

static const char *describe_broadly(Arena *arena, const Outcome *outcome, const Traits *traits) {
    const char *symptom = signature_symptom(arena, outcome);
    if (outcome->culprit)
        return arena_printf(arena, "fault in %s", outcome->culprit);
    if (traits && blames_memory_planner(outcome))
        return traits->edges & 1U << EDGE_BOOL ? "corrupted buffer (bool)" : "corrupted buffer";
    return verdict_is_wrong_result(outcome->verdict) || crashed_without_symbol(outcome)
               ? with_traits(arena, symptom, traits)
               : symptom;
}

// What tells apart the bugs that share a broad description.
static const char *add_details(Arena *arena, const char *text, const Outcome *outcome,
                               const Traits *traits) {
    bool is_wrong = verdict_is_wrong_result(outcome->verdict);
    if (outcome->culprit) {
        text = arena_printf(arena, "%s: %s", text, signature_symptom(arena, outcome));
        // An integer's extreme is only one more large number.
        if (is_wrong && traits && traits->edges & 1U << EDGE_SPECIAL &&
            dtype_is_float(traits->dtype))
            text = arena_printf(arena, "%s (%s)", text, EDGE_NAMES[EDGE_SPECIAL]);
    } else if (traits && blames_memory_planner(outcome)) {
        return is_wrong ? text : arena_printf(arena, "%s: crash", text);
    } else if (outcome->verdict == VERDICT_TIMEOUT || crashed_without_place(outcome)) {
        return with_traits(arena, text, traits);
    }
    return is_wrong && traits && traits->needs_dtype
               ? arena_printf(arena, "%s on %s", text, dtype_name(traits->dtype))
               : text;
}

// A culprit is an operator, such as "Max or Min (empty)", or a part of the compiler, such as "the
// optimizer X".
static bool blames_operator(const Outcome *outcome) {
    return strncmp(outcome->culprit, "the ", strlen("the ")) != 0;
}

// With the first of the culprit's mirror images for each of them.
static const char *with_first_name(Arena *arena, const char *symptom, const char *culprit) {
    const char *edge = strstr(culprit, " (");
    const char *names = edge ? arena_string(arena, culprit, (size_t)(edge - culprit)) : culprit;
    const char *choices = arena_printf(arena, " or %s or ", names);
    Text text = {arena};
    for (size_t length = 0; *symptom; symptom += length) {
        for (length = 1; is_word_character(*symptom) && is_word_character(symptom[length]);)
            length++;
        if (strstr(choices, arena_printf(arena, " or %.*s or ", (int)length, symptom)))
            text_add_bytes(&text, names, strcspn(names, " "));
        else
            text_add_bytes(&text, symptom, length);
    }
    return text_string(&text);
}

static const char *describe_cause(Arena *arena, const Outcome *outcome) {
    return arena_printf(arena, "%s: %s", verdict_name(outcome->verdict),
                        signature_normalize(arena, outcome->cause));
}

// For a message with a culprit or a cause. Many operators share the code that raises, so an
// operator does not count. And what a faulty rewrite has left behind fails at run time in the words
// of whichever kernel meets it.
static const char *describe_message(Arena *arena, const Outcome *outcome) {
    const char *culprit = outcome->culprit;
    const char *symptom =
        outcome->cause ? describe_cause(arena, outcome) : signature_symptom(arena, outcome);
    if (!culprit)
        return symptom;
    if (blames_operator(outcome))
        return with_first_name(arena, symptom, culprit);
    bool is_of_kernel =
        outcome->verdict == VERDICT_ERROR && outcome->phase && strcmp(outcome->phase, "run") == 0;
    return arena_printf(arena, "fault in %s: %s", culprit, is_of_kernel ? "error in run" : symptom);
}

static const char *with_layer(Arena *arena, const Outcome *outcome, const char *text) {
    return outcome->layer && strcmp(outcome->layer, LAYER_UNOPTIMIZED) != 0
               ? arena_printf(arena, "[%s] %s", outcome->layer, text)
               : text;
}

const char *signature_hash(Arena *arena, const char *text) {
    uint64_t hash = text_hash(text, strlen(text));
    return arena_printf(arena, "%0*llx", ID_LENGTH,
                        (unsigned long long)(hash >> (64 - 4 * ID_LENGTH)));
}

Signature signature_make(Arena *arena, const char *backend, bool planted, const Outcome *outcome,
                         const Traits *traits, const char *settings) {
    const char *start =
        arena_printf(arena, "%d|%s|%s", SIGNATURE_VERSION, backend, planted ? "planted|" : "");
    const char *broad = with_layer(arena, outcome, describe_broadly(arena, outcome, traits));
    const char *details = add_details(arena, broad, outcome, traits);
    // A message names its bug before any reduction has shown which settings that needs.
    if (*settings && traits && signature_needs_traits(outcome))
        details = arena_printf(arena, "%s, with %s", details, settings);
    const char *narrow = details;
    if ((outcome->culprit || outcome->cause) && !signature_needs_traits(outcome))
        details = with_layer(arena, outcome, describe_message(arena, outcome));
    else if (outcome->cause)
        details = with_layer(arena, outcome, describe_cause(arena, outcome));
    Signature signature = {.text = arena_printf(arena, "%s%s", start, details),
                           .title = title_make(arena, outcome, traits, settings)};
    signature.id = signature_hash(arena, signature.text);
    signature.broad_id = signature_hash(arena, arena_printf(arena, "%s%s", start, broad));
    signature.narrow_id = signature_hash(arena, arena_printf(arena, "%s%s", start, narrow));
    return signature;
}
