#include "corpus/case/case_reader.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "corpus/case/json_tensor.h"
#include "corpus/case/settings.h"

static const char *const CASE_KEYS[] = {"edgewise", "inputs",    "program",    "runs",
                                        "layouts",  "constants", SETTINGS_KEY, NULL};
enum { REQUIRED_CASE_KEYS = 3 };
static const char *const TEXT_KEYS[] = {"note", "origin", "recorded_by", NULL};
static const char *const RESULT_KEYS[] = {"outputs", "mutated", NULL};
static const char *const LAYOUT_KEYS[] = {"order", "steps", "offset", NULL};

static bool is_listed(const char *key, const char *const *keys) {
    while (*keys && strcmp(*keys, key) != 0)
        keys++;
    return *keys;
}

static bool require_keys(CaseReader *reader, const cJSON *object, const JsonPath *path,
                         const char *const *keys, int required) {
    for (int i = 0; i < required; i++)
        if (!json_member(object, keys[i]))
            return json_refuse(reader->diagnostic, path, "\"%s\" is missing", keys[i]);
    return true;
}

bool case_read_object(CaseReader *reader, const cJSON *value, const JsonPath *path,
                      const char *const *keys, int required) {
    if (!cJSON_IsObject(value))
        return json_refuse(reader->diagnostic, path, "must be an object");
    for (const cJSON *member = value->child; member; member = member->next) {
        if (is_listed(member->string, keys))
            continue;
        Text known = {reader->scratch};
        for (int i = 0; keys[i]; i++)
            text_printf(&known, "%s\"%s\"", i ? ", " : "", keys[i]);
        return json_refuse(reader->diagnostic, path, "unknown key %s; the keys here are %s",
                           json_quoted(reader->scratch, member->string), text_string(&known));
    }
    return require_keys(reader, value, path, keys, required);
}

static bool read_integer(CaseReader *reader, const cJSON *value, const JsonPath *path,
                         int64_t least, int64_t *integer) {
    const char *source = cJSON_IsString(value) ? json_quoted(reader->scratch, value->valuestring)
                                               : json_source(reader->json, value);
    const char *wrong = source ? json_read_integer(source, integer) : "is not an integer";
    if (wrong)
        return json_refuse(reader->diagnostic, path, "%s", wrong);
    if (*integer < least)
        return json_refuse(reader->diagnostic, path, "is %lld, but must be at least %lld",
                           (long long)*integer, (long long)least);
    return true;
}

bool case_read_axes(CaseReader *reader, const cJSON *value, const JsonPath *path, int64_t least,
                    Shape *axes) {
    if (!cJSON_IsArray(value))
        return json_refuse(reader->diagnostic, path, "must be a list of integers");
    if (cJSON_GetArraySize(value) > MAX_RANK)
        return json_refuse(reader->diagnostic, path, "has rank %d: the limit is %d",
                           cJSON_GetArraySize(value), MAX_RANK);
    *axes = (Shape){0};
    for (const cJSON *item = value->child; item; item = item->next, axes->rank++)
        if (!read_integer(reader, item, JSON_ITEM(path, axes->rank), least,
                          &axes->dims[axes->rank]))
            return false;
    return true;
}

int case_read_input_name(CaseReader *reader, const char *name, const JsonPath *path) {
    int input = name_table_get(&reader->inputs, name);
    if (input < 0)
        json_refuse(reader->diagnostic, path, "%s is not a declared input",
                    json_quoted(reader->scratch, name));
    return input;
}

static bool read_version(CaseReader *reader, const cJSON *root) {
    const cJSON *value = json_member(root, "edgewise");
    const JsonPath *path = JSON_KEY(NULL, "edgewise");
    int64_t version = 0;
    if (!value)
        return diagnose(reader->diagnostic,
                        "not a case file: it must be an object with the format version, "
                        "\"edgewise\": %d",
                        CASE_FORMAT_VERSION);
    if (!cJSON_IsNumber(value) || !read_integer(reader, value, path, 1, &version))
        return json_refuse(reader->diagnostic, path, "must be a format version, such as %d",
                           CASE_FORMAT_VERSION);
    if (version > CASE_FORMAT_VERSION)
        return json_refuse(reader->diagnostic, path,
                           "format version %lld is newer than this edgewise, which reads "
                           "version %d: upgrade it",
                           (long long)version, CASE_FORMAT_VERSION);
    return true;
}

// Whether letter case and one slip of the fingers explain the difference.
static bool is_slip(const char *typed, const char *key) {
    for (; *typed && tolower((unsigned char)*typed) == *key; typed++)
        key++;
    if (!*typed || !*key)
        return strlen(typed) + strlen(key) <= 1;
    bool swapped = typed[0] == key[1] && typed[1] == key[0] && !strcasecmp(typed + 2, key + 2);
    return swapped || !strcasecmp(typed + 1, key) || !strcasecmp(typed, key + 1) ||
           !strcasecmp(typed + 1, key + 1);
}

static const char *slip_of(const char *typed, const char *const *keys) {
    while (*keys && !is_slip(typed, *keys))
        keys++;
    return *keys;
}

static const char *keep(CaseReader *reader, const char *string) {
    return arena_string(reader->arena, string, strlen(string));
}

// A key that was meant to matter must not be carried along unread.
static bool read_attachment(CaseReader *reader, const cJSON *member) {
    const char *meant = slip_of(member->string, CASE_KEYS);
    if (meant)
        return diagnose(reader->diagnostic, "unknown key %s; did you mean \"%s\"?",
                        json_quoted(reader->scratch, member->string), meant);
    meant = slip_of(member->string, RESULT_KEYS);
    if (meant)
        return diagnose(reader->diagnostic, "misplaced key %s: \"%s\" belongs in a run",
                        json_quoted(reader->scratch, member->string), meant);
    Text json = {reader->arena};
    json_print(&json, reader->json, member);
    Attachment attachment = {keep(reader, member->string), text_string(&json)};
    ARENA_PUSH(reader->arena, reader->subject->attachments, reader->subject->attachment_count,
               attachment);
    return true;
}

static bool read_attachments(CaseReader *reader, const cJSON *root) {
    for (const cJSON *member = root->child; member; member = member->next)
        if (!is_listed(member->string, CASE_KEYS) && !is_listed(member->string, TEXT_KEYS) &&
            !read_attachment(reader, member))
            return false;
    return true;
}

static bool read_text(CaseReader *reader, const char *key, const char **text) {
    const cJSON *value = json_member(reader->json->root, key);
    if (!value || cJSON_IsNull(value))
        return true;
    if (!cJSON_IsString(value))
        return json_refuse(reader->diagnostic, JSON_KEY(NULL, key), "must be a string");
    *text = keep(reader, value->valuestring);
    return true;
}

// An absent key gives no lines.
static bool read_lines(CaseReader *reader, const char *key, Lines *lines) {
    const cJSON *value = json_member(reader->json->root, key);
    const JsonPath *path = JSON_KEY(NULL, key);
    if (value && !cJSON_IsArray(value))
        return json_refuse(reader->diagnostic, path, "must be a list of strings");
    *lines = (Lines){0, ARENA_ARRAY(reader->arena, const char *, cJSON_GetArraySize(value))};
    for (const cJSON *item = value ? value->child : NULL; item; item = item->next) {
        if (!cJSON_IsString(item))
            return json_refuse(reader->diagnostic, JSON_ITEM(path, lines->count),
                               "must be a string");
        lines->lines[lines->count++] = keep(reader, item->valuestring);
    }
    return true;
}

static int count_stored_outputs(const cJSON *root) {
    const cJSON *runs = json_member(root, "runs");
    for (const cJSON *run = cJSON_IsArray(runs) ? runs->child : NULL; run; run = run->next)
        if (cJSON_IsObject(run) && cJSON_IsArray(json_member(run, "outputs")))
            return cJSON_GetArraySize(json_member(run, "outputs"));
    return 0;
}

static bool read_program(CaseReader *reader) {
    Source source = {.stored_outputs = count_stored_outputs(reader->json->root)};
    Program *program = &reader->subject->program;
    if (!read_lines(reader, "inputs", &source.inputs) ||
        !read_lines(reader, "program", &source.program) ||
        !program_parse(reader->arena, &source, program, reader->diagnostic))
        return false;
    reader->subject->written_program = source.program;
    reader->inputs = (NameTable){reader->scratch};
    for (int input = 0; input < program->input_count; input++)
        name_table_set(&reader->inputs, program_input_name(program, input), input);
    return true;
}

// Leaves `axes` as it is where the layout does not have the key.
static bool read_layout_axes(CaseReader *reader, const cJSON *layout, const JsonPath *path,
                             int64_t least, Shape *axes) {
    const cJSON *value = json_member(layout, path->key);
    int rank = axes->rank;
    if (value && !case_read_axes(reader, value, path, least, axes))
        return false;
    return axes->rank == rank ||
           json_refuse(reader->diagnostic, path, "has length %d, but the input has rank %d",
                       axes->rank, rank);
}

static bool read_layout(CaseReader *reader, const cJSON *value, const JsonPath *path,
                        Input *input) {
    Shape order = {input->rank}, steps = {input->rank};
    for (int axis = 0; axis < input->rank; axis++) {
        order.dims[axis] = axis;
        steps.dims[axis] = 1;
    }
    Layout *layout = ARENA_NEW(reader->arena, Layout);
    if (!case_read_object(reader, value, path, LAYOUT_KEYS, 0) ||
        !read_layout_axes(reader, value, JSON_KEY(path, "order"), 0, &order) ||
        !read_layout_axes(reader, value, JSON_KEY(path, "steps"), 1, &steps))
        return false;
    bool placed[MAX_RANK] = {0};
    for (int axis = 0; axis < input->rank; axis++) {
        if (order.dims[axis] >= input->rank || placed[order.dims[axis]])
            return json_refuse(reader->diagnostic, JSON_KEY(path, "order"),
                               "must name each axis from 0 to %d once", input->rank - 1);
        placed[order.dims[axis]] = true;
        layout->order[axis] = (int)order.dims[axis];
        layout->steps[axis] = steps.dims[axis];
    }
    input->layout = layout;
    const cJSON *offset = json_member(value, "offset");
    return !offset || read_integer(reader, offset, JSON_KEY(path, "offset"), 0, &layout->offset);
}

static bool read_layouts(CaseReader *reader) {
    const JsonPath *path = JSON_KEY(NULL, "layouts");
    const cJSON *layouts = json_member(reader->json->root, path->key);
    if (layouts && !cJSON_IsObject(layouts))
        return json_refuse(reader->diagnostic, path, "must be an object");
    for (const cJSON *member = layouts ? layouts->child : NULL; member; member = member->next) {
        int input = case_read_input_name(reader, member->string, path);
        if (input < 0 || !read_layout(reader, member, JSON_KEY(path, member->string),
                                      &reader->subject->program.inputs[input]))
            return false;
    }
    return true;
}

static bool read_constants(CaseReader *reader) {
    const JsonPath *path = JSON_KEY(NULL, "constants");
    Lines names = {0};
    if (!read_lines(reader, path->key, &names))
        return false;
    for (int i = 0; i < names.count; i++) {
        int position = case_read_input_name(reader, names.lines[i], JSON_ITEM(path, i));
        if (position < 0)
            return false;
        Input *input = &reader->subject->program.inputs[position];
        for (int axis = 0; axis < input->rank; axis++)
            if (input->dims[axis].name)
                return json_refuse(reader->diagnostic, JSON_ITEM(path, i),
                                   "a constant cannot have the dynamic size %s",
                                   input->dims[axis].name);
        input->constant = true;
    }
    return true;
}

bool case_read(CaseReader *reader) {
    const cJSON *root = reader->json->root;
    Case *subject = reader->subject;
    const cJSON *runs = json_member(root, "runs");
    bool lacks_runs = !runs || (cJSON_IsArray(runs) && !runs->child);
    return read_version(reader, root) && read_attachments(reader, root) &&
           require_keys(reader, root, NULL, CASE_KEYS, REQUIRED_CASE_KEYS) &&
           read_text(reader, "note", &subject->note) &&
           read_text(reader, "origin", &subject->origin) &&
           read_text(reader, "recorded_by", &subject->recorded_by) && read_program(reader) &&
           read_layouts(reader) && read_constants(reader) &&
           settings_read(reader->arena, reader->json, json_member(root, SETTINGS_KEY),
                         &subject->settings, reader->diagnostic) &&
           (lacks_runs ? reader->runs_are_optional ||
                             json_refuse(reader->diagnostic, JSON_KEY(NULL, "runs"),
                                         "must be a list of at least one run; `edgewise record` "
                                         "fills it in")
                       : case_read_runs(reader, runs, JSON_KEY(NULL, "runs")));
}
