// Writes a case as JSON, with one statement or tensor on a line.
#include <string.h>

#include "corpus/case/aliases.h"
#include "corpus/case/case_file.h"
#include "corpus/case/json_tensor.h"
#include "corpus/case/printer.h"
#include "corpus/case/settings.h"

// An object or an array whose entries each start a line.
typedef struct {
    Text *text;
    int depth;
    bool filled;
} Block;

static Block block_open(const Block *parent, char opener) {
    text_add_char(parent->text, opener);
    return (Block){parent->text, parent->depth + 1};
}

// `key` is NULL in an array.
static void block_entry(Block *block, const char *key) {
    text_printf(block->text, "%s\n%*s", block->filled ? "," : "", 2 * block->depth, "");
    block->filled = true;
    if (key) {
        json_print_string(block->text, key);
        text_add(block->text, ": ");
    }
}

static Block block_nest(Block *parent, const char *key, char opener) {
    block_entry(parent, key);
    return block_open(parent, opener);
}

static void block_close(const Block *block, char closer) {
    if (block->filled)
        text_printf(block->text, "\n%*s", 2 * (block->depth - 1), "");
    text_add_char(block->text, closer);
}

static void write_text(Block *block, const char *key, const char *string) {
    if (!string)
        return;
    block_entry(block, key);
    json_print_string(block->text, string);
}

static void write_strings(Block *block, const char *key, const Lines *strings) {
    block_entry(block, key);
    text_add_char(block->text, '[');
    for (int i = 0; i < strings->count; i++) {
        text_add(block->text, i ? ", " : "");
        json_print_string(block->text, strings->lines[i]);
    }
    text_add_char(block->text, ']');
}

static void write_integers(Text *text, const char *before, const int64_t *values, int count) {
    text_printf(text, "%s[", before);
    for (int i = 0; i < count; i++) {
        text_add(text, i ? ", " : "");
        json_print_integer(text, values[i]);
    }
    text_add_char(text, ']');
}

static void write_layout(Text *text, const Layout *layout, int rank) {
    int64_t order[MAX_RANK];
    for (int place = 0; place < rank; place++)
        order[place] = layout->order[place];
    write_integers(text, "{\"order\": ", order, rank);
    write_integers(text, ", \"steps\": ", layout->steps, rank);
    text_printf(text, ", \"offset\": %lld}", (long long)layout->offset);
}

static void write_layouts(Block *root, const Program *program) {
    Block layouts = {0};
    for (int i = 0; i < program->input_count; i++) {
        if (!program->inputs[i].layout)
            continue;
        if (!layouts.text)
            layouts = block_nest(root, "layouts", '{');
        block_entry(&layouts, program_input_name(program, i));
        write_layout(root->text, program->inputs[i].layout, program->inputs[i].rank);
    }
    if (layouts.text)
        block_close(&layouts, '}');
}

static void write_constants(Block *root, const Program *program) {
    Lines names = {0};
    for (int i = 0; i < program->input_count; i++)
        if (program->inputs[i].constant)
            ARENA_PUSH(root->text->arena, names.lines, names.count, program_input_name(program, i));
    if (names.count)
        write_strings(root, "constants", &names);
}

static void write_program(Block *root, const Case *source) {
    Source printed = program_print(root->text->arena, &source->program);
    write_strings(root, "inputs", &printed.inputs);
    write_layouts(root, &source->program);
    write_constants(root, &source->program);
    Lines lines = source->written_program.count ? source->written_program : printed.program;
    Block program = block_nest(root, "program", '[');
    for (int i = 0; i < lines.count; i++)
        write_text(&program, NULL, lines.lines[i]);
    block_close(&program, ']');
}

static void write_tensor(Block *block, const char *key, const Tensor *tensor, bool with_dtype) {
    block_entry(block, key);
    text_add_char(block->text, '{');
    if (with_dtype)
        text_printf(block->text, "\"dtype\": \"%s\", ", dtype_name(tensor->dtype));
    write_integers(block->text, "\"shape\": ", tensor->shape.dims, tensor->shape.rank);
    text_add(block->text, ", \"data\": ");
    json_print_data(block->text, tensor);
    text_add_char(block->text, '}');
}

// Leaves out a tensor without data, and a dtype that the declaration gives.
static void write_by_input(Block *run, const char *key, const Program *program,
                           const Tensor *tensors, bool with_constants) {
    Block block = block_nest(run, key, '{');
    for (int i = 0; i < program->input_count; i++)
        if (tensors[i].data && (with_constants || !program->inputs[i].constant))
            write_tensor(&block, program_input_name(program, i), &tensors[i],
                         tensors[i].dtype != program->inputs[i].dtype);
    block_close(&block, '}');
}

static bool stores_mutated(const Program *program, const Run *run) {
    for (int i = 0; run->mutated && i < program->input_count; i++)
        if (run->mutated[i].data)
            return true;
    return false;
}

static void write_aliases(Block *block, const Program *program, const Run *run) {
    const char *before = "{";
    block_entry(block, "aliases");
    for (int i = 0; i < program->input_count; i++) {
        if (run->aliases[i].kind == ALIAS_NONE)
            continue;
        text_add(block->text, before);
        json_print_string(block->text, program_input_name(program, i));
        text_add(block->text, ": ");
        json_print_string(block->text, alias_text(block->text->arena, program, run->aliases[i]));
        before = ", ";
    }
    text_add_char(block->text, '}');
}

static void write_run(Block *runs, const Program *program, const Run *run, bool with_constants) {
    Block block = block_nest(runs, NULL, '{');
    write_by_input(&block, "inputs", program, run->inputs, with_constants);
    if (run_has_aliases(program, run))
        write_aliases(&block, program, run);
    if (run->outputs) {
        Block outputs = block_nest(&block, "outputs", '[');
        for (int i = 0; i < run->output_count; i++)
            write_tensor(&outputs, NULL, &run->outputs[i], true);
        block_close(&outputs, ']');
    }
    if (stores_mutated(program, run))
        write_by_input(&block, "mutated", program, run->mutated, true);
    block_close(&block, '}');
}

// In the reader's spacing, so that saving a loaded file changes nothing. Malformed JSON goes out as
// it is, for case_save to refuse.
static void write_attachment(Block *root, const Attachment *attachment) {
    Json json;
    Diagnostic ignored;
    block_entry(root, attachment->key);
    if (!json_open(root->text->arena, attachment->json, strlen(attachment->json), &json,
                   &ignored)) {
        text_add(root->text, attachment->json);
        return;
    }
    json_print(root->text, &json, json.root);
    json_close(&json);
}

const char *case_encode(Arena *arena, const Case *source) {
    Text text = {arena};
    Block root = block_open(&(Block){&text}, '{');
    block_entry(&root, "edgewise");
    text_add_int(&text, CASE_FORMAT_VERSION);
    write_text(&root, "note", source->note);
    write_text(&root, "origin", source->origin);
    write_text(&root, "recorded_by", source->recorded_by);
    for (int i = 0; i < source->attachment_count; i++)
        write_attachment(&root, &source->attachments[i]);
    if (source->settings.count > 0) {
        block_entry(&root, SETTINGS_KEY);
        settings_print_json(&text, &source->settings);
    }
    write_program(&root, source);
    Block runs = block_nest(&root, "runs", '[');
    bool repeats_constants = case_weight_count(source) <= MANY_WEIGHTS;
    for (int i = 0; i < source->run_count; i++)
        write_run(&runs, &source->program, &source->runs[i], i == 0 || repeats_constants);
    block_close(&runs, ']');
    block_close(&root, '}');
    text_add_char(&text, '\n');
    return text_string(&text);
}

// No string holds a line ending as it is.
const char *case_encode_line(Arena *arena, const Case *source) {
    Text line = {arena};
    for (const char *at = case_encode(arena, source); *at; at += strspn(at, "\n ")) {
        size_t length = strcspn(at, "\n");
        text_add_bytes(&line, at, length);
        at += length;
    }
    return text_string(&line);
}
