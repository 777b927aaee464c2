// From files to JSON and back. case_reader.c and case_writer.c know what the JSON means.
#include "corpus/case/case_file.h"

#include <string.h>
#include <strings.h>

#include "corpus/case/case_reader.h"
#include "corpus/case/files.h"
#include "corpus/case/gzip.h"

static bool is_lfs_pointer(const void *bytes, size_t length) {
    static const char START[] = "version https://git-lfs";
    return length >= strlen(START) && memcmp(bytes, START, strlen(START)) == 0;
}

static bool open_json(Arena *scratch, const void *bytes, size_t length, Json *json,
                      Diagnostic *diagnostic) {
    if (length > MAX_FILE_BYTES)
        return diagnose(diagnostic, "the JSON is too large: the limit is %d MiB",
                        MAX_FILE_BYTES >> 20);
    if (is_lfs_pointer(bytes, length))
        return diagnose(diagnostic,
                        "a Git LFS pointer stands in place of the case: run `git lfs pull`");
    if (!gzip_detect(bytes, length))
        return json_open(scratch, bytes, length, json, diagnostic);
    Arena zip_arena = {0};
    Text plain = {&zip_arena};
    bool opened = gzip_unzip(bytes, length, MAX_FILE_BYTES, &plain, diagnostic) &&
                  json_open(scratch, text_string(&plain), plain.length, json, diagnostic);
    arena_free(&zip_arena);
    return opened;
}

static bool decode(Arena *arena, const void *bytes, size_t length, bool runs_are_optional,
                   Case *out, Diagnostic *diagnostic) {
    Arena scratch = {0};
    Json json = {0};
    *out = (Case){0};
    bool decoded = open_json(&scratch, bytes, length, &json, diagnostic) &&
                   case_read(&(CaseReader){arena, &scratch, &json, out, .diagnostic = diagnostic,
                                           runs_are_optional});
    json_close(&json);
    arena_free(&scratch);
    return decoded;
}

bool case_decode(Arena *arena, const void *bytes, size_t length, Case *out,
                 Diagnostic *diagnostic) {
    return decode(arena, bytes, length, false, out, diagnostic);
}

bool case_decode_program(Arena *arena, const void *bytes, size_t length, Case *out,
                         Diagnostic *diagnostic) {
    return decode(arena, bytes, length, true, out, diagnostic);
}

static bool load(Arena *arena, const char *path, bool runs_are_optional, Case *out,
                 Diagnostic *diagnostic) {
    Arena scratch = {0};
    Text contents = {&scratch};
    bool loaded = file_read(path, MAX_FILE_BYTES, &contents, diagnostic) &&
                  (decode(arena, text_string(&contents), contents.length, runs_are_optional, out,
                          diagnostic) ||
                   diagnose_within(diagnostic, "%s", path));
    arena_free(&scratch);
    return loaded;
}

bool case_load(Arena *arena, const char *path, Case *out, Diagnostic *diagnostic) {
    return load(arena, path, false, out, diagnostic);
}

bool case_load_program(Arena *arena, const char *path, Case *out, Diagnostic *diagnostic) {
    return load(arena, path, true, out, diagnostic);
}

bool case_save(Arena *arena, const Case *source, const char *path, Diagnostic *diagnostic) {
    const char *json = case_encode(arena, source), *extension = strrchr(path, '.');
    size_t length = strlen(json);
    Case reloaded;
    if (!case_decode(arena, json, length, &reloaded, diagnostic))
        return diagnose_within(diagnostic, "%s: not written, since it could not be loaded", path);
    if (!extension || strcasecmp(extension, ".gz") != 0)
        return file_replace(path, json, length, diagnostic);
    Text zipped = {arena};
    gzip_zip(json, length, &zipped);
    return file_replace(path, zipped.bytes, zipped.length, diagnostic);
}
