// Writes and reads the messages of wire.h. Integers are 64 bits, in the machine's order.
#include "harness/exec/wire.h"

#include <string.h>

#include "corpus/case/printer.h"

static const uint64_t MAGIC = 0x6573697765676465;
// Far beyond any honest reply; it keeps a garbled length from being believed.
static const uint64_t LONGEST_BODY = (uint64_t)MAX_RUN_BYTES * 16;

bool wire_header_is_sound(const WireHeader *header) {
    return header->magic == MAGIC && header->length <= LONGEST_BODY;
}

static Text begin_message(Arena *arena) {
    Text message = {arena};
    text_add_bytes(&message, &(WireHeader){0}, sizeof(WireHeader));
    return message;
}

static Text end_message(Text message) {
    WireHeader header = {MAGIC, message.length - sizeof header};
    memcpy(message.bytes, &header, sizeof header);
    return message;
}

static void put_int(Text *message, int64_t value) {
    text_add_bytes(message, &value, sizeof value);
}

// NULL arrives as "".
static void put_string(Text *message, const char *string) {
    string = string ? string : "";
    put_int(message, (int64_t)strlen(string));
    text_add(message, string);
}

static void put_lines(Text *message, const Lines *lines) {
    put_int(message, lines->count);
    for (int i = 0; i < lines->count; i++)
        put_string(message, lines->lines[i]);
}

static void put_tensors(Text *message, const Tensor *tensors, int count) {
    for (const Tensor *tensor = tensors; count > 0; tensor++, count--) {
        put_int(message, tensor->dtype);
        put_int(message, tensor->shape.rank);
        for (int axis = 0; axis < tensor->shape.rank; axis++)
            put_int(message, tensor->shape.dims[axis]);
        text_add_bytes(message, tensor->data, tensor_bytes(tensor));
    }
}

static void put_space(Text *message, const SearchSpace *space) {
    put_int(message, space->rewrite_count);
    for (int i = 0; i < space->rewrite_count; i++) {
        put_string(message, space->rewrites[i].name);
        put_string(message, space->rewrites[i].out_of_scope);
    }
    put_int(message, space->choice_count);
    for (int i = 0; i < space->choice_count; i++) {
        put_string(message, space->choices[i].key);
        put_string(message, space->choices[i].value);
        put_int(message, space->choices[i].percent);
        put_string(message, space->choices[i].needs);
    }
}

Text wire_write_greeting(Arena *arena, const Greeting *greeting) {
    Text message = begin_message(arena);
    put_string(&message, greeting->failure);
    put_string(&message, greeting->version);
    put_lines(&message, &greeting->layers);
    put_int(&message, greeting->pack_size);
    put_int(&message, greeting->takes_aliases);
    put_int(&message, greeting->splits_quotients);
    put_space(&message, &greeting->space);
    return end_message(message);
}

static void put_run(Text *message, const Run *run, int input_count) {
    put_tensors(message, run->inputs, input_count);
    put_int(message, run->aliases != NULL);
    for (int i = 0; run->aliases && i < input_count; i++) {
        put_int(message, run->aliases[i].kind);
        if (run->aliases[i].kind != ALIAS_NONE)
            put_int(message, run->aliases[i].of);
    }
}

static void put_case(Text *message, const Case *subject) {
    const Program *program = &subject->program;
    Source source = program_print(message->arena, program);
    put_lines(message, &source.inputs);
    put_lines(message, &source.program);
    for (int i = 0; i < program->input_count; i++) {
        const Input *input = &program->inputs[i];
        put_int(message, input->constant);
        put_int(message, input->layout != NULL);
        if (input->layout)
            text_add_bytes(message, input->layout, sizeof(Layout));
    }
    put_int(message, subject->run_count);
    for (int run = 0; run < subject->run_count; run++)
        put_run(message, &subject->runs[run], program->input_count);
    put_int(message, subject->settings.count);
    for (int i = 0; i < subject->settings.count; i++) {
        put_string(message, subject->settings.items[i].key);
        put_string(message, subject->settings.items[i].value);
    }
}

Text wire_write_request(Arena *arena, const Request *request) {
    Text message = begin_message(arena);
    put_string(&message, request->layer);
    put_int(&message, request->wants_texts);
    put_int(&message, request->fresh);
    put_int(&message, request->may_screen);
    put_int(&message, request->wants_rewrites);
    put_int(&message, request->inquiry);
    put_string(&message, request->complaint);
    put_string(&message, request->folder);
    put_int(&message, request->count);
    for (int i = 0; i < request->count; i++)
        put_case(&message, &request->subjects[i]);
    return end_message(message);
}

Text wire_write_replies(Arena *arena, const Reply *replies, int count) {
    Text message = begin_message(arena);
    for (const Reply *reply = replies; reply < replies + count; reply++) {
        put_int(&message, reply->verdict);
        put_string(&message, reply->phase);
        put_string(&message, reply->message);
        put_lines(&message, &reply->effort.rewrites);
        put_int(&message, reply->effort.compiles);
        put_int(&message, reply->effort.screened);
        put_int(&message, reply->effort.apart);
        put_int(&message, reply->input_count);
        put_int(&message, reply->result_count);
        for (int run = 0; run < reply->result_count; run++) {
            const RunResult *result = &reply->results[run];
            put_int(&message, result->output_count);
            put_tensors(&message, result->outputs, result->output_count);
            put_tensors(&message, result->inputs_after, reply->input_count);
        }
    }
    return end_message(message);
}

// Once `broken`, every read gives zero or nothing, so that callers check only at the end.
typedef struct {
    Arena *arena;
    const char *at;
    size_t left;
    bool broken;
} Reader;

static const void *take(Reader *reader, size_t size) {
    reader->broken |= size > reader->left;
    if (reader->broken)
        return NULL;
    reader->at += size;
    reader->left -= size;
    return reader->at - size;
}

static void *get_copy(Reader *reader, size_t size) {
    const void *bytes = take(reader, size);
    return bytes ? arena_copy(reader->arena, bytes, size) : NULL;
}

static int64_t get_int(Reader *reader, int64_t most) {
    int64_t value = 0;
    const void *bytes = take(reader, sizeof value);
    if (bytes)
        memcpy(&value, bytes, sizeof value);
    reader->broken |= value < 0 || value > most;
    return reader->broken ? 0 : value;
}

// Of things that take at least one integer each.
static int get_count(Reader *reader) {
    size_t most = reader->left / sizeof(int64_t);
    return (int)get_int(reader, most < INT32_MAX ? (int64_t)most : INT32_MAX);
}

static const char *get_string(Reader *reader) {
    size_t length = (size_t)get_int(reader, INT32_MAX);
    const char *bytes = take(reader, length);
    return bytes ? arena_string(reader->arena, bytes, length) : "";
}

static Lines get_lines(Reader *reader) {
    Lines lines = {.count = get_count(reader)};
    lines.lines = ARENA_ARRAY(reader->arena, const char *, lines.count);
    for (int i = 0; i < lines.count; i++)
        lines.lines[i] = get_string(reader);
    return lines;
}

static Tensor *get_tensors(Reader *reader, int count) {
    Tensor *tensors = ARENA_ARRAY(reader->arena, Tensor, count);
    for (Tensor *tensor = tensors; tensor < tensors + count && !reader->broken; tensor++) {
        tensor->dtype = (DType)get_int(reader, DTYPE_COUNT - 1);
        tensor->shape.rank = (int)get_int(reader, MAX_RANK);
        for (int axis = 0; axis < tensor->shape.rank; axis++)
            tensor->shape.dims[axis] = get_int(reader, INT64_MAX);
        reader->broken |= (uint64_t)tensor_count(tensor) > reader->left;
        tensor->data = reader->broken ? NULL : get_copy(reader, tensor_bytes(tensor));
    }
    return tensors;
}

static bool is_used_up(const Reader *reader) {
    return !reader->broken && reader->left == 0;
}

static SearchSpace get_space(Reader *reader) {
    SearchSpace space = {get_count(reader)};
    space.rewrites = ARENA_ARRAY(reader->arena, Rewrite, space.rewrite_count);
    for (int i = 0; i < space.rewrite_count; i++) {
        space.rewrites[i].name = get_string(reader);
        space.rewrites[i].out_of_scope = get_string(reader);
    }
    space.choice_count = get_count(reader);
    space.choices = ARENA_ARRAY(reader->arena, SettingChoice, space.choice_count);
    for (int i = 0; i < space.choice_count; i++) {
        space.choices[i].key = get_string(reader);
        space.choices[i].value = get_string(reader);
        space.choices[i].percent = (int)get_int(reader, 100);
        space.choices[i].needs = get_string(reader);
    }
    return space;
}

bool wire_read_greeting(Arena *arena, const void *body, size_t length, Greeting *greeting) {
    Reader reader = {arena, body, length};
    greeting->failure = get_string(&reader);
    greeting->version = get_string(&reader);
    greeting->layers = get_lines(&reader);
    greeting->pack_size = (int)get_int(&reader, INT32_MAX);
    greeting->takes_aliases = get_int(&reader, 1);
    greeting->splits_quotients = get_int(&reader, 1);
    greeting->space = get_space(&reader);
    return is_used_up(&reader);
}

static Run get_run(Reader *reader, int input_count) {
    Run run = {get_tensors(reader, input_count)};
    if (get_int(reader, 1))
        run.aliases = ARENA_ARRAY(reader->arena, Alias, input_count);
    for (int i = 0; run.aliases && i < input_count; i++) {
        run.aliases[i].kind = (AliasKind)get_int(reader, ALIAS_VIEW);
        if (run.aliases[i].kind != ALIAS_NONE)
            run.aliases[i].of = (int)get_int(reader, i - 1);
    }
    return run;
}

static Settings get_settings(Reader *reader) {
    int count = get_count(reader);
    Setting *items = ARENA_ARRAY(reader->arena, Setting, count);
    for (int i = 0; i < count; i++) {
        items[i].key = get_string(reader);
        items[i].value = get_string(reader);
    }
    return (Settings){count, items};
}

static bool get_case(Reader *reader, Case *subject, Diagnostic *diagnostic) {
    Source source;
    source.inputs = get_lines(reader);
    source.program = get_lines(reader);
    Program *program = &subject->program;
    if (!program_parse(reader->arena, &source, program, diagnostic))
        return diagnose_within(diagnostic, "the printed program does not parse");
    for (int i = 0; i < program->input_count; i++) {
        program->inputs[i].constant = get_int(reader, 1);
        if (get_int(reader, 1))
            program->inputs[i].layout = get_copy(reader, sizeof(Layout));
    }
    subject->run_count = (int)get_int(reader, MAX_TEXT_BYTES);
    subject->runs = ARENA_ARRAY(reader->arena, Run, subject->run_count);
    for (int run = 0; run < subject->run_count; run++)
        subject->runs[run] = get_run(reader, program->input_count);
    subject->settings = get_settings(reader);
    return true;
}

bool wire_read_request(Arena *arena, const void *body, size_t length, Request *request,
                       Diagnostic *diagnostic) {
    Reader reader = {arena, body, length};
    request->layer = get_string(&reader);
    request->wants_texts = get_int(&reader, 1);
    request->fresh = get_int(&reader, 1);
    request->may_screen = get_int(&reader, 1);
    request->wants_rewrites = get_int(&reader, 1);
    request->inquiry = (Verdict)get_int(&reader, VERDICT_COUNT - 1);
    request->complaint = get_string(&reader);
    request->folder = get_string(&reader);
    request->count = get_count(&reader);
    Case *subjects = ARENA_ARRAY(arena, Case, request->count);
    request->subjects = subjects;
    for (int i = 0; i < request->count; i++)
        if (!get_case(&reader, &subjects[i], diagnostic))
            return false;
    return (request->count > 0 && is_used_up(&reader)) ||
           diagnose(diagnostic, "the case came garbled");
}

static void get_reply(Reader *reader, Reply *reply) {
    reply->verdict = (Verdict)get_int(reader, VERDICT_COUNT - 1);
    reply->phase = get_string(reader);
    reply->message = get_string(reader);
    reply->effort.rewrites = get_lines(reader);
    reply->effort.compiles = (int)get_int(reader, INT32_MAX);
    reply->effort.screened = get_int(reader, 1);
    reply->effort.apart = get_int(reader, 1);
    reply->input_count = (int)get_int(reader, MAX_TEXT_BYTES);
    reply->result_count = get_count(reader);
    reply->results = ARENA_ARRAY(reader->arena, RunResult, reply->result_count);
    reader->broken |= reply->result_count > 0 && (size_t)reply->input_count > reader->left;
    for (int run = 0; run < reply->result_count && !reader->broken; run++) {
        RunResult *result = &reply->results[run];
        result->output_count = get_count(reader);
        result->outputs = get_tensors(reader, result->output_count);
        result->inputs_after = get_tensors(reader, reply->input_count);
    }
}

bool wire_read_replies(Arena *arena, const void *body, size_t length, Reply *replies, int count) {
    Reader reader = {arena, body, length};
    for (int i = 0; i < count; i++)
        get_reply(&reader, &replies[i]);
    return is_used_up(&reader);
}
