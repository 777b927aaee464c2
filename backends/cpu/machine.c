// The host of a compiled program during one execution.
#include "backends/cpu/machine.h"

#include <string.h>

static void make_room(Machine *machine) {
    Arena *arena = machine->arena;
    for (int count = machine->buffer_count; count < machine->loops->buffer_count;) {
        ARENA_PUSH(arena, machine->leases, count, (Lease){0});
        ARENA_PUSH(arena, machine->buffers, machine->buffer_count, NULL);
    }
    while (machine->slot_count < machine->loops->terms->slot_count)
        ARENA_PUSH(arena, machine->slots, machine->slot_count, 0);
}

static void take(Machine *machine, int buffer, int64_t count, unsigned char poison) {
    size_t width = dtype_size(machine->loops->buffers[buffer]);
    if (count < 0 || (uint64_t)count > PTRDIFF_MAX / width)
        bug("a buffer of %lld elements", (long long)count);
    machine->leases[buffer] =
        pool_take(machine->pool, (size_t)count * width, machine->conditions.side, poison);
    machine->buffers[buffer] = machine->leases[buffer].bytes;
}

void machine_allocate(Machine *machine, int buffer, int64_t count) {
    take(machine, buffer, count, machine->conditions.poison);
}

void machine_embed(Machine *machine, int buffer, const char *bytes) {
    memcpy(machine->buffers[buffer], bytes, machine->leases[buffer].size);
}

void machine_release(Machine *machine, int buffer) {
    machine->wrote_outside |= !pool_give_back(machine->pool, &machine->leases[buffer]);
    machine->buffers[buffer] = NULL;
}

typedef enum { INTO_BUFFER, OUT_OF_BUFFER } Direction;

// What is moved out is replaced by poison, which leaves a buffer that is poison throughout.
static void move_bytes(const Lease *lease, size_t at, char *dense, size_t size, Direction way) {
    if (way == INTO_BUFFER) {
        memcpy(lease->bytes + at, dense, size);
    } else {
        memcpy(dense, lease->bytes + at, size);
        memset(lease->bytes + at, lease->poison, size);
    }
}

static void move_input(const Machine *machine, int input, const Tensor *dense, Direction way) {
    const Layout *layout = machine->loops->program->inputs[input].layout;
    const Lease *lease = &machine->leases[input];
    if (!layout) {
        move_bytes(lease, 0, dense->data, tensor_bytes(dense), way);
        return;
    }
    int64_t strides[MAX_RANK], index[MAX_RANK] = {0};
    layout_strides(layout, &dense->shape, strides);
    size_t width = dtype_size(dense->dtype);
    for (size_t done = 0, size = tensor_bytes(dense); done < size; done += width) {
        int64_t at = layout->offset;
        for (int axis = 0; axis < dense->shape.rank; axis++)
            at += index[axis] * strides[axis];
        move_bytes(lease, (size_t)at * width, (char *)dense->data + done, width, way);
        shape_next(&dense->shape, index);
    }
}

void machine_start(Machine *machine, Arena *arena, Pool *pool, const Loops *loops, const Run *run,
                   Conditions conditions) {
    *machine = (Machine){
        {machine_allocate, machine_embed, machine_release}, arena, pool, loops, run, conditions};
    make_room(machine);
    for (int i = 0; i < loops->program->input_count; i++) {
        const Tensor *given = &run->inputs[i];
        int64_t strides[MAX_RANK];
        take(machine, i, layout_strides(loops->program->inputs[i].layout, &given->shape, strides),
             conditions.input_poison);
        move_input(machine, i, given, INTO_BUFFER);
        for (int axis = 0; axis < given->shape.rank; axis++)
            if (loops->inputs[i].sizes[axis]->kind == TERM_SYMBOL)
                machine->slots[loops->inputs[i].sizes[axis]->slot] = given->shape.dims[axis];
    }
}

// Generated code has no signature before its functions for the sanitizer to check.
#ifdef __clang__
__attribute__((no_sanitize("function")))
#endif
void machine_execute(Machine *machine, Entry *entry) {
    make_room(machine);
    entry(machine, machine->buffers, machine->slots);
}

int64_t machine_integer(const Machine *machine, const Term *term) {
    return term_is_constant(term) ? term->integer : machine->slots[term->slot];
}

static Tensor read_port(const Machine *machine, const Port *port) {
    const Lease *lease = &machine->leases[port->buffer];
    if (port->rank > MAX_RANK)
        bug("a result of rank %d", port->rank);
    Tensor tensor = {port->dtype, {port->rank}};
    for (int axis = 0; axis < port->rank; axis++)
        tensor.shape.dims[axis] = machine_integer(machine, port->sizes[axis]);
    if (tensor_bytes(&tensor) != lease->size)
        bug("a result of shape %s lies in %zu bytes", shape_text(machine->arena, &tensor.shape),
            lease->size);
    tensor.data = arena_copy(machine->arena, lease->bytes, lease->size);
    return tensor;
}

static Tensor read_input(Machine *machine, int input) {
    const Tensor *given = &machine->run->inputs[input];
    const Lease *lease = &machine->leases[input];
    Tensor after = tensor_new(machine->arena, given->dtype, &given->shape);
    move_input(machine, input, &after, OUT_OF_BUFFER);
    machine->wrote_outside |= !pool_is_poison(lease->bytes, lease->size, lease->poison);
    const Port *reshaped = &machine->loops->results[machine->loops->program->output_count + input];
    return reshaped->buffer == NO_BUFFER ? after : read_port(machine, reshaped);
}

RunResult machine_results(Machine *machine) {
    const Program *program = machine->loops->program;
    RunResult result = {program->output_count,
                        ARENA_ARRAY(machine->arena, Tensor, program->output_count),
                        ARENA_ARRAY(machine->arena, Tensor, program->input_count)};
    for (int i = 0; i < program->output_count; i++)
        result.outputs[i] = read_port(machine, &machine->loops->results[i]);
    for (int i = 0; i < program->input_count; i++)
        result.inputs_after[i] = read_input(machine, i);
    return result;
}

void machine_stop(Machine *machine) {
    for (int buffer = 0; buffer < machine->buffer_count; buffer++)
        if (machine->leases[buffer].bytes)
            machine_release(machine, buffer);
}
