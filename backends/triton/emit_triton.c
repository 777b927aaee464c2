#include "backends/triton/emit_triton.h"

#include "backends/triton/kernel.h"

static const char IMPORTS[] = "import numpy as np\n"
                              "import triton\n"
                              "import triton.language as tl\n"
                              "from triton.language.extra import libdevice\n";

static const char *const POINTER_TYPES[DTYPE_COUNT] = {
    [DTYPE_BOOL] = "*i1",      [DTYPE_UINT8] = "*u8",      [DTYPE_INT8] = "*i8",
    [DTYPE_INT16] = "*i16",    [DTYPE_INT32] = "*i32",     [DTYPE_INT64] = "*i64",
    [DTYPE_FLOAT16] = "*fp16", [DTYPE_BFLOAT16] = "*bf16", [DTYPE_FLOAT32] = "*fp32",
    [DTYPE_FLOAT64] = "*fp64",
};

typedef struct {
    Arena *arena;
    const Loops *loops;
    const BufferUse *uses;
    Text kernels, signatures, steps;
    TritonHelpers helpers;
    int kernel_count;
} Emitter;

// NumPy's scalars wrap and round as a term does, and Python's do not.
static const char *scalar(Arena *arena, const Term *term) {
    if (!term_is_constant(term))
        return arena_printf(arena, "s%d", term->slot);
    if (triton_has_literal(term))
        return arena_printf(arena, "np.%s(%s)", dtype_name(term->type),
                            triton_literal(arena, term));
    return arena_printf(arena, "np.int64(%lld).view(np.float64).astype(np.%s)",
                        (long long)triton_bits(term), dtype_name(term->type));
}

static const char *integer(Arena *arena, const Term *term) {
    return term_is_constant(term) ? triton_literal(arena, term) : scalar(arena, term);
}

static const char *application(Emitter *emitter, const Term *term) {
    Arena *arena = emitter->arena;
    const char *arguments[MAX_TERM_ARGS] = {0};
    for (int k = 0; k < MAX_TERM_ARGS && term->args[k]; k++)
        arguments[k] = scalar(arena, term->args[k]);
    if (term->function == FN_CONVERT)
        return arena_printf(arena, "%s.astype(np.%s)", arguments[0], dtype_name(term->type));
    const char *pattern =
        term->function == FN_SELECT ? "@1 if @0 else @2" : triton_on_host(term, &emitter->helpers);
    return triton_fill(arena, pattern, arguments, NULL);
}

static void emit_launch(Emitter *emitter, const Kernel *kernel) {
    TritonKernel emitted = triton_print_kernel(&emitter->kernels, emitter->loops, kernel,
                                               emitter->kernel_count++, &emitter->helpers);
    Text *steps = &emitter->steps, *signatures = &emitter->signatures;
    text_printf(steps, "host.launch(%s, %s // %d", emitted.name,
                integer(emitter->arena, kernel->count), THREADS_A_BLOCK);
    text_printf(signatures, "    (%s, \"", emitted.name);
    for (int i = 0; i < emitted.buffer_count; i++) {
        text_printf(steps, ", b%d", emitted.buffers[i]);
        text_printf(signatures, "%s%s", i ? " " : "",
                    POINTER_TYPES[emitter->loops->buffers[emitted.buffers[i]]]);
    }
    for (int i = 0; i < emitted.scalar_count; i++) {
        const Term *term = emitted.scalars[i];
        text_printf(steps, ", s%d%s", term->slot,
                    term->type == DTYPE_INT64 ? "" : ".astype(np.float64).view(np.int64)");
        text_add(signatures, " i64");
    }
    text_add(steps, ")\n");
    text_add(signatures, "\"),\n");
}

static void emit_constant(Emitter *emitter, const Step *step) {
    const unsigned char *bytes = step->constant->data;
    text_printf(&emitter->steps, "b%d = host.constant(\"%s\", \"", step->buffer,
                dtype_name(emitter->loops->buffers[step->buffer]));
    for (size_t i = 0, size = tensor_bytes(step->constant); i < size; i++)
        text_printf(&emitter->steps, "%02x", bytes[i]);
    bool is_written = emitter->uses[step->buffer].last_store > step - emitter->loops->steps;
    text_printf(&emitter->steps, "\"%s)\n", is_written ? ", written=True" : "");
}

static void emit_step(Emitter *emitter, const Step *step) {
    Arena *arena = emitter->arena;
    Text *steps = &emitter->steps;
    const Term *value = step->value;
    text_add(steps, "    ");
    switch (step->kind) {
    case STEP_COMPUTE:
        text_printf(steps, "s%d = %s\n", value->slot, application(emitter, value));
        break;
    case STEP_READ:
        text_printf(steps, "s%d = host.read(b%d, \"%s\", %s)\n", step->symbol->slot,
                    (int)value->integer, dtype_name(value->element),
                    integer(arena, value->args[0]));
        break;
    case STEP_ALLOCATE:
        text_printf(steps, "b%d = host.allocate(\"%s\", %s)\n", step->buffer,
                    dtype_name(emitter->loops->buffers[step->buffer]), integer(arena, value));
        break;
    case STEP_EMBED:
        emit_constant(emitter, step);
        break;
    case STEP_SWEEP:
        text_printf(steps, "for s%d in host.strides(%s):\n        ", step->symbol->slot,
                    integer(arena, value));
        // fall through
    case STEP_KERNEL:
        emit_launch(emitter, step->kernel);
        break;
    case STEP_RELEASE:
        text_printf(steps, "host.release(b%d)\n", step->buffer);
        break;
    }
}

// A constant of the model is embedded, and is not among the arguments.
static void emit_inputs(Emitter *emitter) {
    const Loops *loops = emitter->loops;
    for (int i = 0, given = 0; i < loops->program->input_count; i++) {
        const Port *port = &loops->inputs[i];
        if (loops->program->inputs[i].constant)
            continue;
        text_printf(&emitter->steps, "    b%d = host.input(%d)\n", port->buffer, given);
        for (int axis = 0; axis < port->rank; axis++)
            if (port->sizes[axis]->kind == TERM_SYMBOL)
                text_printf(&emitter->steps, "    s%d = host.size(%d, %d)\n",
                            port->sizes[axis]->slot, given, axis);
        given++;
    }
}

static void emit_port(Emitter *emitter, const Port *port) {
    text_printf(&emitter->steps, "b%d, \"%s\", [", port->buffer, dtype_name(port->dtype));
    for (int axis = 0; axis < port->rank; axis++)
        text_printf(&emitter->steps, "%s%s", axis ? ", " : "",
                    integer(emitter->arena, port->sizes[axis]));
    text_add(&emitter->steps, "])\n");
}

static void emit_results(Emitter *emitter) {
    const Program *program = emitter->loops->program;
    const Port *port = emitter->loops->results;
    for (int i = 0; i < program->output_count; i++, port++) {
        text_add(&emitter->steps, "    host.output(");
        emit_port(emitter, port);
    }
    for (int i = 0, given = 0; i < program->input_count; i++, port++) {
        if (port->buffer != NO_BUFFER) {
            text_printf(&emitter->steps, "    host.replace_input(%d, ", given);
            emit_port(emitter, port);
        }
        given += !program->inputs[i].constant;
    }
}

// A constant brings its own buffer.
static bool is_superseded(const Loops *loops, int at) {
    const Step *step = &loops->steps[at];
    return step->kind == STEP_ALLOCATE && at + 1 < loops->step_count &&
           step[1].kind == STEP_EMBED && step[1].buffer == step->buffer;
}

const char *emit_triton(const Loops *loops) {
    Arena *arena = loops->terms->arena;
    Emitter emitter = {arena, loops, loops_buffer_uses(loops), {arena}, {arena}, {arena}};
    emit_inputs(&emitter);
    for (int i = 0; i < loops->step_count; i++)
        if (!is_superseded(loops, i))
            emit_step(&emitter, &loops->steps[i]);
    emit_results(&emitter);
    if (triton_lacks_function(emitter.helpers))
        return NULL;
    Text whole = {arena};
    text_add(&whole, IMPORTS);
    triton_define_helpers(&whole, emitter.helpers);
    text_printf(&whole, "%s\n\nKERNELS = [\n%s]\n\n\ndef program(host):\n%s",
                text_string(&emitter.kernels), text_string(&emitter.signatures),
                text_string(&emitter.steps));
    return text_string(&whole);
}
