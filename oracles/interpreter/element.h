// One element of any dtype, and PyTorch's rules for casts, scalars and type promotion.
#ifndef EDGEWISE_ELEMENT_H
#define EDGEWISE_ELEMENT_H

#include "oracles/floats/accumulate.h"
#include "oracles/interpreter/machine.h"

typedef union {
    int64_t integer; // bool too
    Real real;
} Element;

// The order in which kinds of dtype promote.
typedef enum { KIND_BOOL, KIND_INTEGER, KIND_FLOAT } Kind;

Kind kind_of(DType dtype);
DType promote_dtypes(DType a, DType b);
// torch.result_type of tensors and scalars; TYPE_NONE entries are passed over.
DType promote_values(const Value *values, int count);
// The dtype of torch.tensor(scalar).
DType scalar_dtype(Value scalar);
double scalar_real(Value scalar);

// Narrow integers wrap; int32 and int64 must not overflow.
Element element_wrapped(Machine *machine, DType dtype, __int128 integer);
// The dtypes differ.
Element element_converted(Machine *machine, Element element, DType from, DType to);

static inline Element element_cast(Machine *machine, Element element, DType from, DType to) {
    return from == to ? element : element_converted(machine, element, from, to);
}

// A Python scalar as it is stored or compared in `dtype`.
Element element_of_scalar(Machine *machine, Value scalar, DType dtype);
// The same as an operand of arithmetic, which may use it unrounded.
Element element_of_scalar_operand(Machine *machine, Value scalar, DType dtype);
// What `.item()` gives, stored in `to`: unlike a cast, it must fit.
Element element_of_item(Machine *machine, Element element, DType from, DType to);
bool element_is_true(Machine *machine, Element element, DType dtype);

// Applies floor or the like, provided that it gives one answer over the whole interval.
Real real_stepped(Machine *machine, Real x, double (*step)(double));
_Noreturn void give_up_on_jump(Machine *machine);

// A sum in any order. Start with `Total total = {dtype}`.
typedef struct {
    DType dtype;
    __int128 positive, negative;
    RealSum real;
} Total;

void total_add(Total *total, Element term);
Element total_result(Machine *machine, const Total *total);

#endif
