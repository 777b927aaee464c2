// Reads the runs of a case file. Inputs must fit their declarations; stored results need only make
// sense on their own, since judging them is the comparison's job.
#include <string.h>

#include "corpus/case/case_reader.h"
#include "corpus/case/json_tensor.h"

static const char *const RUN_KEYS[] = {"inputs", "outputs", "mutated", "aliases", NULL};
static const char *const TENSOR_KEYS[] = {"shape", "data", "dtype", NULL};
enum { REQUIRED_WITHOUT_DTYPE = 2, REQUIRED_WITH_DTYPE = 3 };

// The size that a dimension's name has in a run.
typedef struct {
    const Run *run;
    const char *input; // where it was first seen
    int64_t size;
} Binding;

typedef struct {
    CaseReader *file;
    NameTable dim_names; // positions in `bindings`
    Binding *bindings;
    Run *run;
    int64_t input_bytes;
} RunReader;

static bool read_dtype(CaseReader *file, const cJSON *value, const JsonPath *path, DType *dtype) {
    const char *name = cJSON_GetStringValue(value), *names[DTYPE_COUNT];
    if (!name)
        return json_refuse(file->diagnostic, path, "must be a string");
    if (dtype_parse(name, strlen(name), dtype))
        return true;
    for (int i = 0; i < DTYPE_COUNT; i++)
        names[i] = dtype_name((DType)i);
    const char *nearest = text_nearest(name, names, DTYPE_COUNT);
    return json_refuse(file->diagnostic, path, "unknown dtype %s%s",
                       json_quoted(file->scratch, name),
                       nearest ? arena_printf(file->scratch, "; did you mean %s?", nearest) : "");
}

// The bytes of the tensor's buffer; beyond the limit also if its strides overflow, which those of
// an empty tensor can.
static int64_t buffer_bytes(const Tensor *tensor, const Layout *layout) {
    int64_t strides[MAX_RANK], length = layout_strides(layout, &tensor->shape, strides);
    bool fits = length <= MAX_RUN_BYTES;
    for (int axis = 0; axis < tensor->shape.rank; axis++) {
        int64_t size = tensor->shape.dims[axis];
        fits &= strides[axis] <= INT64_MAX / (int64_t)sizeof(double) / (size ? size : 1);
    }
    return fits ? length * (int64_t)dtype_size(tensor->dtype) : INT64_C(1) + MAX_RUN_BYTES;
}

static bool check_bytes(CaseReader *file, const JsonPath *path, const Tensor *tensor,
                        int64_t bytes) {
    return bytes <= MAX_RUN_BYTES ||
           json_refuse(file->diagnostic, path,
                       "the shape %s is too large: the limit is 1 GiB of tensors in a run",
                       shape_text(file->scratch, &tensor->shape));
}

// Reads all but the data. The dtype that `tensor` comes with stays if the file gives none.
static bool read_header(CaseReader *file, const cJSON *value, const JsonPath *path, int required,
                        Tensor *tensor) {
    if (!case_read_object(file, value, path, TENSOR_KEYS, required))
        return false;
    const cJSON *dtype = json_member(value, "dtype");
    return (!dtype || read_dtype(file, dtype, JSON_KEY(path, "dtype"), &tensor->dtype)) &&
           case_read_axes(file, json_member(value, "shape"), JSON_KEY(path, "shape"), 0,
                          &tensor->shape);
}

static bool holds_object(const cJSON *value) {
    const cJSON *child = value->child;
    while (child && !holds_object(child))
        child = child->next;
    return child || cJSON_IsObject(value);
}

static bool read_data(CaseReader *file, const cJSON *value, const JsonPath *path, bool any_bools,
                      Tensor *tensor) {
    const JsonPath *place = JSON_KEY(path, "data");
    const cJSON *data = json_member(value, "data");
    const char *source = json_source(file->json, data);
    if (holds_object(data))
        return json_refuse(file->diagnostic, place, "must be a list of numbers, with no objects");
    if (!source) {
        Text printed = {file->scratch};
        json_print(&printed, file->json, data);
        source = text_string(&printed);
    }
    return json_read_data(file->arena, source, any_bools, place, tensor, file->diagnostic);
}

// Takes bools in any dtype, so that a result whose dtype is wrong is reported as that.
static bool read_result(CaseReader *file, const cJSON *value, const JsonPath *path, int required,
                        Tensor *tensor) {
    return read_header(file, value, path, required, tensor) &&
           check_bytes(file, path, tensor, buffer_bytes(tensor, NULL)) &&
           read_data(file, value, path, true, tensor);
}

static bool check_size(RunReader *reader, const JsonPath *path, const Dim *dim, int axis,
                       int64_t size) {
    const JsonPath *place = JSON_ITEM(JSON_KEY(path, "shape"), axis);
    Diagnostic *diagnostic = reader->file->diagnostic;
    if (!dim->name)
        return size == dim->size ||
               json_refuse(diagnostic, place, "is %lld, but the declared size is %lld",
                           (long long)size, (long long)dim->size);
    Binding *binding = &reader->bindings[name_table_get(&reader->dim_names, dim->name)];
    if (binding->run != reader->run)
        *binding = (Binding){reader->run, path->key, size};
    return size == binding->size ||
           json_refuse(diagnostic, place, "is %lld, but the dimension %s is %lld in %s",
                       (long long)size, dim->name, (long long)binding->size, binding->input);
}

static bool check_declaration(RunReader *reader, const JsonPath *path, const Input *input,
                              const Tensor *tensor) {
    CaseReader *file = reader->file;
    if (tensor->dtype != input->dtype)
        return json_refuse(file->diagnostic, JSON_KEY(path, "dtype"),
                           "is %s, but the declared dtype is %s", dtype_name(tensor->dtype),
                           dtype_name(input->dtype));
    if (tensor->shape.rank != input->rank)
        return json_refuse(file->diagnostic, JSON_KEY(path, "shape"),
                           "has rank %d, but the declared rank is %d", tensor->shape.rank,
                           input->rank);
    reader->input_bytes += buffer_bytes(tensor, input->layout);
    if (!check_bytes(file, path, tensor, reader->input_bytes))
        return false;
    for (int axis = 0; axis < input->rank; axis++)
        if (!check_size(reader, path, &input->dims[axis], axis, tensor->shape.dims[axis]))
            return false;
    return true;
}

static bool read_input(RunReader *reader, const cJSON *value, const JsonPath *path, int position) {
    CaseReader *file = reader->file;
    const Input *input = &file->subject->program.inputs[position];
    Tensor *tensor = &reader->run->inputs[position];
    tensor->dtype = input->dtype;
    if (!read_header(file, value, path, REQUIRED_WITHOUT_DTYPE, tensor) ||
        !check_declaration(reader, path, input, tensor) ||
        !read_data(file, value, path, false, tensor))
        return false;
    if (input->constant && !tensor_identical(tensor, &file->subject->runs[0].inputs[position]))
        return json_refuse(file->diagnostic, path, "is a constant, but differs from runs[0]");
    return true;
}

static bool read_inputs(RunReader *reader, const cJSON *inputs, const JsonPath *path) {
    CaseReader *file = reader->file;
    const Program *program = &file->subject->program;
    if (!cJSON_IsObject(inputs))
        return json_refuse(file->diagnostic, path, "must be an object with a tensor per input");
    reader->run->inputs = ARENA_ARRAY(file->arena, Tensor, program->input_count);
    reader->input_bytes = 0;
    for (const cJSON *member = inputs->child; member; member = member->next) {
        int input = case_read_input_name(file, member->string, path);
        if (input < 0 || !read_input(reader, member, JSON_KEY(path, member->string), input))
            return false;
    }
    for (int input = 0; input < program->input_count; input++) {
        Tensor *tensor = &reader->run->inputs[input];
        if (program->inputs[input].constant)
            *tensor = file->subject->runs[0].inputs[input];
        if (!tensor->data)
            return json_refuse(file->diagnostic, path, "the input \"%s\" is missing",
                               program_input_name(program, input));
    }
    return true;
}

static bool read_outputs(CaseReader *file, const cJSON *outputs, const JsonPath *path, Run *run) {
    if (!cJSON_IsArray(outputs))
        return json_refuse(file->diagnostic, path, "must be a list of tensors");
    run->outputs = ARENA_ARRAY(file->arena, Tensor, cJSON_GetArraySize(outputs));
    for (const cJSON *item = outputs->child; item; item = item->next, run->output_count++)
        if (!read_result(file, item, JSON_ITEM(path, run->output_count), REQUIRED_WITH_DTYPE,
                         &run->outputs[run->output_count]))
            return false;
    return true;
}

static bool read_mutated(CaseReader *file, const cJSON *mutated, const JsonPath *path, Run *run) {
    const Program *program = &file->subject->program;
    if (!cJSON_IsObject(mutated))
        return json_refuse(file->diagnostic, path, "must be an object of tensors, by input name");
    if (mutated->child)
        run->mutated = ARENA_ARRAY(file->arena, Tensor, program->input_count);
    for (const cJSON *member = mutated->child; member; member = member->next) {
        int input = case_read_input_name(file, member->string, path);
        if (input < 0)
            return false;
        run->mutated[input].dtype = program->inputs[input].dtype;
        if (!read_result(file, member, JSON_KEY(path, member->string), REQUIRED_WITHOUT_DTYPE,
                         &run->mutated[input]))
            return false;
    }
    return true;
}

static bool read_run(RunReader *reader, const cJSON *value, const JsonPath *path) {
    CaseReader *file = reader->file;
    if (!case_read_object(file, value, path, RUN_KEYS, 1))
        return false;
    const cJSON *outputs = json_member(value, "outputs"), *mutated = json_member(value, "mutated");
    const cJSON *aliases = json_member(value, "aliases");
    return read_inputs(reader, json_member(value, "inputs"), JSON_KEY(path, "inputs")) &&
           (!aliases || case_read_aliases(file, aliases, JSON_KEY(path, "aliases"), reader->run)) &&
           (!outputs || read_outputs(file, outputs, JSON_KEY(path, "outputs"), reader->run)) &&
           (!mutated || read_mutated(file, mutated, JSON_KEY(path, "mutated"), reader->run));
}

static NameTable number_dim_names(Arena *arena, const Program *program) {
    NameTable names = {arena};
    for (int input = 0; input < program->input_count; input++) {
        for (int axis = 0; axis < program->inputs[input].rank; axis++) {
            const char *name = program->inputs[input].dims[axis].name;
            if (name && name_table_get(&names, name) < 0)
                name_table_set(&names, name, (int)names.count);
        }
    }
    return names;
}

bool case_read_runs(CaseReader *file, const cJSON *runs, const JsonPath *path) {
    Case *subject = file->subject;
    if (!cJSON_IsArray(runs))
        return json_refuse(file->diagnostic, path, "must be a list of at least one run");
    RunReader reader = {file, number_dim_names(file->scratch, &subject->program)};
    reader.bindings = ARENA_ARRAY(file->scratch, Binding, reader.dim_names.count);
    subject->runs = ARENA_ARRAY(file->arena, Run, cJSON_GetArraySize(runs));
    for (const cJSON *item = runs->child; item; item = item->next, subject->run_count++) {
        reader.run = &subject->runs[subject->run_count];
        if (!read_run(&reader, item, JSON_ITEM(path, subject->run_count)))
            return false;
    }
    return true;
}
