// Ties the entries of a known-issues file to the files that they name.
#include "reports/known.h"

#include <string.h>

#include "corpus/case/files.h"
#include "reports/known_failure.h"
#include "reports/paths.h"

enum { LARGEST_FILE = 64 << 20 };
static const char CORPUS_PREFIX[] = "@corpus/";

static const char *locate(const Known *known, const char *written) {
    return *written == '/' ? written : arena_printf(known->arena, "%s/%s", known->folder, written);
}

// The length of the path in a label such as "../mine.py:key=value", or 0.
static size_t backend_path_length(const char *label) {
    for (const char *end = label; *end;) {
        end += 1 + strcspn(end + 1, ":");
        size_t length = (size_t)(end - label), name = strcspn(label, ":");
        if (name < length && memchr(label + name, '=', length - name))
            break;
        if (length > 3 && (memcmp(end - 3, ".py", 3) == 0 || memcmp(end - 3, ".so", 3) == 0))
            return length;
    }
    return 0;
}

// A backend that is a file has the same identity from every working folder, as a case does.
static const char *backend_identity(const Known *known, const char *label, bool written) {
    size_t length = backend_path_length(label);
    if (length == 0)
        return label;
    const char *path = arena_string(known->arena, label, length);
    return arena_printf(known->arena, "%s%s",
                        path_identity(known->arena, written ? locate(known, path) : path),
                        label + length);
}

static const char *backend_to_write(const Known *known, const char *label) {
    size_t length = backend_path_length(label);
    if (length == 0)
        return label;
    const char *path = arena_string(known->arena, label, length);
    return arena_printf(known->arena, "%s%s", path_from(known->arena, known->folder, path),
                        label + length);
}

const char *known_case_path(const Known *known, const KnownEntry *entry) {
    if (!entry->path)
        return NULL;
    if (strncmp(entry->path, CORPUS_PREFIX, strlen(CORPUS_PREFIX)) != 0)
        return path_identity(known->arena, locate(known, entry->path));
    if (!known->corpus)
        return NULL;
    return path_identity(known->arena, arena_printf(known->arena, "%s/%s", known->corpus,
                                                    entry->path + strlen(CORPUS_PREFIX)));
}

static const char *make_key(const Known *known, const char *backend, const char *subject) {
    return arena_printf(known->arena, "%zu %s %s", strlen(backend), backend, subject);
}

static const char *entry_key(const Known *known, const KnownEntry *entry) {
    const char *subject = entry->path ? known_case_path(known, entry) : entry->finding;
    return make_key(known, backend_identity(known, entry->backend, true),
                    subject ? subject : entry->path);
}

static const KnownEntry *look_up(const Known *known, const char *backend, const char *subject) {
    const char *key = make_key(known, backend_identity(known, backend, false), subject);
    int at = name_table_get(&known->lines, key);
    return at < 0 ? NULL : known->text.lines[at].entry;
}

// Two branches may well add the same entry, so only a contradiction is refused.
static bool index_line(Known *known, int at, Diagnostic *diagnostic) {
    const KnownEntry *entry = known->text.lines[at].entry;
    const char *key = entry_key(known, entry);
    int first = name_table_get(&known->lines, key);
    if (first < 0)
        name_table_set(&known->lines, key, at);
    const KnownEntry *other = first < 0 ? entry : known->text.lines[first].entry;
    if (other->verdicts != entry->verdicts)
        return diagnose(diagnostic,
                        "line %d: line %d lists the same case with another verdict; keep one, or "
                        "write both verdicts as A|B",
                        at + 1, first + 1);
    // The first decides, so the second may not ask for more.
    const char *got = entry->pin.got, *first_got = other->pin.got;
    if (got && first_got && strcmp(got, first_got) != 0)
        return diagnose(diagnostic,
                        "line %d: line %d lists the same case with another got=; keep one", at + 1,
                        first + 1);
    return !entry->says || (other->says && strcmp(other->says, entry->says) == 0) ||
           diagnose(diagnostic, "line %d: line %d lists the same case without this says=; keep one",
                    at + 1, first + 1);
}

Known known_new(Arena *arena, const char *path, const char *corpus) {
    return (Known){arena, path, path_folder(arena, path), corpus, {.newline = "\n"}, {arena}};
}

bool known_load(Arena *arena, const char *path, const char *corpus, Known *known,
                Diagnostic *diagnostic) {
    *known = known_new(arena, path, corpus);
    Text bytes = {arena};
    if (!file_read(path, LARGEST_FILE, &bytes, diagnostic))
        return false;
    bool sound =
        known_text_parse(arena, text_string(&bytes), bytes.length, &known->text, diagnostic);
    for (int at = 0; sound && at < known->text.count; at++)
        sound = !known->text.lines[at].entry || index_line(known, at, diagnostic);
    return sound || diagnose_within(diagnostic, "%s", path);
}

bool known_is_about(const Known *known, const KnownEntry *entry, const char *backend) {
    return strcmp(backend_identity(known, entry->backend, true),
                  backend_identity(known, backend, false)) == 0;
}

const KnownEntry *known_case(const Known *known, const char *backend, const char *path) {
    return known->path ? look_up(known, backend, path_identity(known->arena, path)) : NULL;
}

const KnownEntry *known_finding(const Known *known, const char *backend, const char *id) {
    return known->path ? look_up(known, backend, id) : NULL;
}

static void add_entry(Known *known, const KnownEntry *entry) {
    const char *key = entry_key(known, entry);
    int at = name_table_get(&known->lines, key);
    if (at >= 0 && known->text.lines[at].entry)
        return; // the case was named twice
    // Or the new entries would seem to belong under the last comment.
    if (!known->grown)
        known_text_append_gap(known->arena, &known->text);
    known->grown = true;
    name_table_set(&known->lines, key, known->text.count);
    known_text_append(known->arena, &known->text, entry);
}

static const char *case_to_write(const Known *known, const char *path, bool by_corpus) {
    Arena *arena = known->arena;
    const char *stored = by_corpus && known->corpus ? path_within(path_real(arena, known->corpus),
                                                                  path_identity(arena, path))
                                                    : NULL;
    if (stored)
        return arena_printf(arena, "%s%s", CORPUS_PREFIX, stored);
    const char *way = path_from(arena, known->folder, path);
    return *way == CORPUS_PREFIX[0] ? arena_printf(arena, "./%s", way) : way;
}

void known_add_case(Known *known, const char *backend, const char *path, bool by_corpus,
                    const Outcome *outcome, const Pin *pin, const char *reason) {
    add_entry(known,
              &(KnownEntry){backend_to_write(known, backend), known_verdict_bit(outcome->verdict),
                            case_to_write(known, path, by_corpus), .reason = reason,
                            .says = known_says_for(known->arena, outcome), .pin = *pin});
}

void known_add_finding(Known *known, const char *backend, const char *id, Verdict verdict,
                       const Pin *pin, const char *reason) {
    add_entry(known, &(KnownEntry){backend_to_write(known, backend), known_verdict_bit(verdict),
                                   .finding = id, .reason = reason, .pin = *pin});
}

static bool may_be_same(const KnownEntry *a, const KnownEntry *b) {
    return a->path && b->path ? strcmp(path_name(a->path), path_name(b->path)) == 0
                              : !a->path && !b->path;
}

// Only a person writes several digests, for results that differ between machines. Nor is the word
// for any taken back.
static const char *corrected_digests(Arena *arena, const char *listed, const char *met) {
    if (!listed || !met || strcmp(met, DIGEST_ANY) == 0)
        return met;
    if (strcmp(listed, DIGEST_ANY) == 0 || strstr(listed, met))
        return listed;
    return strchr(listed, '|') ? arena_printf(arena, "%s|%s", listed, met) : met;
}

// The entry of an error or a crash gets no pin unless it has one.
static Pin corrected_pin(Arena *arena, const Pin *listed, const Pin *met, bool flaky) {
    if (!met->got && (flaky || !listed->fails))
        return flaky ? *listed : (Pin){0};
    return (Pin){corrected_digests(arena, listed->got, met->got),
                 corrected_digests(arena, listed->near, met->near), met->fails, met->witness};
}

// Only a person writes several verdicts, for a flaky case, and one run disproves none of them.
static void correct_line(Arena *arena, KnownLine *line, const Outcome *outcome,
                         const Pin *met_pin) {
    unsigned listed = line->entry->verdicts, met = known_verdict_bit(outcome->verdict);
    bool flaky = __builtin_popcount(listed) > 1;
    if (!(listed & met))
        known_text_set_verdicts(arena, line, flaky ? listed | met : met);
    const char *says = line->entry->says;
    if (says && !(flaky && known_accepts_symptom(line->entry, outcome)))
        says = flaky ? NULL : known_says_for(arena, outcome);
    Pin pin = corrected_pin(arena, &line->entry->pin, met_pin, flaky);
    if (says != line->entry->says || pin.got || line->entry->pin.got || line->entry->pin.fails)
        known_text_set_fields(arena, line, says, &pin);
}

void known_change(Known *known, const KnownEntry *entry, const Outcome *outcome, const Pin *pin) {
    const char *key = entry_key(known, entry);
    for (KnownLine *line = known->text.lines; line < known->text.lines + known->text.count;
         line++) {
        if (!line->entry || !may_be_same(line->entry, entry) ||
            strcmp(entry_key(known, line->entry), key) != 0)
            continue;
        if (outcome->verdict == VERDICT_PASS)
            *line = (KnownLine){0};
        else
            correct_line(known->arena, line, outcome, pin);
    }
}

void known_rename(Known *known, const KnownEntry *entry, const char *id) {
    KnownEntry renamed = *entry;
    renamed.finding = id;
    int at = name_table_get(&known->lines, entry_key(known, entry));
    if (at < 0 || !known->text.lines[at].entry)
        return;
    known_text_set_id(known->arena, &known->text.lines[at], id);
    name_table_set(&known->lines, entry_key(known, &renamed), at);
}

bool known_save(const Known *known, Diagnostic *diagnostic) {
    const char *text = known_text_print(known->arena, &known->text);
    return folder_make(known->folder, diagnostic) &&
           file_replace(known->path, text, strlen(text), diagnostic);
}
