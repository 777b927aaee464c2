// The ten element types and how they are stored. Promotion is not here: the reference and the
// compiler each have their own.
#ifndef EDGEWISE_DTYPE_H
#define EDGEWISE_DTYPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    DTYPE_BOOL,
    DTYPE_UINT8,
    DTYPE_INT8,
    DTYPE_INT16,
    DTYPE_INT32,
    DTYPE_INT64,
    DTYPE_FLOAT16,
    DTYPE_BFLOAT16,
    DTYPE_FLOAT32,
    DTYPE_FLOAT64,
} DType;

enum { DTYPE_COUNT = DTYPE_FLOAT64 + 1 };

typedef struct {
    const char *name;
    const char *alias; // PyTorch's other name, or NULL
    int size;
    int64_t min, max;                // bool and integers
    int precision;                   // floats: significant bits, the hidden one included
    double smallest_normal, largest; // floats
} DTypeInfo;

extern const DTypeInfo DTYPES[DTYPE_COUNT];

static inline const char *dtype_name(DType dtype) {
    return DTYPES[dtype].name;
}

static inline size_t dtype_size(DType dtype) {
    return (size_t)DTYPES[dtype].size;
}

static inline bool dtype_is_float(DType dtype) {
    return dtype >= DTYPE_FLOAT16;
}

// Bool is not an integer type.
static inline bool dtype_is_integer(DType dtype) {
    return dtype != DTYPE_BOOL && !dtype_is_float(dtype);
}

static inline bool dtype_is_half(DType dtype) {
    return dtype == DTYPE_FLOAT16 || dtype == DTYPE_BFLOAT16;
}

static inline bool dtype_holds(DType dtype, int64_t value) {
    return DTYPES[dtype].min <= value && value <= DTYPES[dtype].max;
}

// Takes any letter case, a leading "torch." and the aliases (`long`, `half`).
bool dtype_parse(const char *name, size_t length, DType *dtype);

// The nearest value of a float dtype, ties to even; an infinity beyond its range.
double dtype_round(DType dtype, double value);

// Element `at` of an array. The int pair serves bool too, and loads its byte as it is;
// storing wraps an integer and rounds a float.
int64_t dtype_load_int(DType dtype, const void *data, int64_t at);
double dtype_load_float(DType dtype, const void *data, int64_t at);
void dtype_store_int(DType dtype, void *data, int64_t at, int64_t value);
void dtype_store_float(DType dtype, void *data, int64_t at, double value);

#endif
