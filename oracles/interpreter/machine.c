#include "oracles/interpreter/machine.h"

#include <string.h>

struct Undo {
    Undo *earlier;
    void *place;
    size_t size;
    char bytes[];
};

static void stop(Machine *machine, Status status, const char *format, va_list arguments)
    PRINTF_LIKE(3, 0);

static void stop(Machine *machine, Status status, const char *format, va_list arguments) {
    Text message = {machine->arena};
    if (!machine->exploring && machine->composite)
        text_printf(&message, "%s: ", machine->composite);
    if (!machine->exploring)
        text_vprintf(&message, format, arguments);
    machine->message = text_string(&message);
    machine->status = status;
    machine->composite = NULL;
    machine->unpacking.call.expr = NULL;
}

void machine_reject(Machine *machine, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    stop(machine, STATUS_INVALID, format, arguments);
    va_end(arguments);
    longjmp(machine->escape, 1);
}

void machine_give_up(Machine *machine, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    stop(machine, STATUS_UNDEFINED, format, arguments);
    va_end(arguments);
    longjmp(machine->escape, 1);
}

void machine_tolerate(Machine *machine) {
    if (machine->exploring)
        machine_reject(machine, "valid only by accident");
    machine->has_tolerated = true;
}

void machine_will_change(Machine *machine, void *place, size_t size) {
    if (!machine->exploring)
        return;
    Undo *undo = arena_alloc(machine->arena, sizeof(Undo) + size);
    *undo = (Undo){machine->undo, place, size};
    memcpy(undo->bytes, place, size);
    machine->undo = undo;
}

Checkpoint machine_checkpoint(const Machine *machine) {
    return (Checkpoint){machine->undo, machine->bytes_used, machine->type_trace};
}

void machine_roll_back(Machine *machine, Checkpoint checkpoint) {
    for (; machine->undo != checkpoint.undo; machine->undo = machine->undo->earlier)
        memcpy(machine->undo->place, machine->undo->bytes, machine->undo->size);
    machine->bytes_used = checkpoint.bytes_used;
    machine->type_trace = checkpoint.type_trace;
    machine->unpacking.call.expr = NULL;
}
