#include "oracles/interpreter/datums.h"

#include "corpus/library/tape.h"

Datum datum_of_value(Machine *machine, Value value) {
    if (value.type == TYPE_TENSOR)
        return datum_of_view(value.view);
    if (value.type == TYPE_DTYPE)
        return datum_dtype(value.dtype);
    if (value.type == TYPE_WORD)
        return (Datum){TYPE_WORD, .word = value.word};
    if (value.type != TYPE_LIST && value.type != TYPE_SLICE)
        return (Datum){value.type, value.count, .integer = value.integer};
    Datum *items = ARENA_ARRAY(machine->arena, Datum, value.count);
    for (int i = 0; i < value.count; i++)
        items[i] = datum_of_value(machine, value.items[i]);
    return (Datum){value.type, value.count, .items = items};
}

Value value_of_datum(Machine *machine, Datum datum) {
    if (datum.type == TYPE_TENSOR)
        return value_of_view(datum.handle);
    if (datum.type == TYPE_DTYPE)
        return (Value){TYPE_DTYPE, .dtype = datum.dtype};
    if (datum.type == TYPE_WORD)
        return (Value){TYPE_WORD, .word = datum.word};
    if (datum.type != TYPE_LIST && datum.type != TYPE_SLICE)
        return (Value){datum.type, datum.count, .integer = datum.integer};
    Value *items = ARENA_ARRAY(machine->arena, Value, datum.count);
    for (int i = 0; i < datum.count; i++)
        items[i] = value_of_datum(machine, datum.items[i]);
    return (Value){datum.type, datum.count, .items = items};
}

Datum alias_of(Machine *machine, Datum tensor) {
    Datum alias = datum_of_view(view_alias(machine, tensor.handle));
    if (machine->tape)
        tape_note_alias(machine->tape, tensor, alias);
    return alias;
}

Datum copy_of(Machine *machine, Datum tensor) {
    Datum copy = datum_of_view(view_clone_contiguous(machine, tensor.handle));
    if (machine->tape)
        tape_note_copy(machine->tape, tensor, copy);
    return copy;
}
