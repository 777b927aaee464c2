/* The interface between edgewise and a compiler in a shared library: `edgewise fuzz -b
 * ./libmine.so`.
 *
 * The library defines `edgewise_plugin`. It is loaded in a child process, so it may crash or hang.
 * Later versions only add fields at the ends of these structures, and go on loading version 1. */
#ifndef EDGEWISE_PLUGIN_H
#define EDGEWISE_PLUGIN_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define EDGEWISE_PLUGIN_VERSION 1

typedef enum {
    EDGEWISE_BOOL, /* one byte, 0 or 1 */
    EDGEWISE_UINT8,
    EDGEWISE_INT8,
    EDGEWISE_INT16,
    EDGEWISE_INT32,
    EDGEWISE_INT64,
    EDGEWISE_FLOAT16,
    EDGEWISE_BFLOAT16,
    EDGEWISE_FLOAT32,
    EDGEWISE_FLOAT64
} EdgewiseDType;

/* Dense and row-major. This structure never grows, since it is passed in arrays. */
typedef struct {
    EdgewiseDType dtype;
    int32_t rank;
    const int64_t *shape;
    int64_t count; /* of elements */
    void *data;
} EdgewiseTensor;

typedef enum {
    EDGEWISE_OK,
    EDGEWISE_ERROR,      /* a valid program was refused: a finding */
    EDGEWISE_UNSUPPORTED /* it is beyond a documented limit: counted, and steered away from */
} EdgewiseStatus;

/* Valid during the call that it is passed to. */
typedef struct EdgewiseHost EdgewiseHost;
struct EdgewiseHost {
    /* The value of `-b ./libmine.so:key=value`, or NULL. */
    const char *(*option)(EdgewiseHost *host, const char *key);
    /* Names what follows. A failure is put there, and the limit for a phase starts again. */
    void (*phase)(EdgewiseHost *host, const char *name);
    /* Returns `status`. The first line of the message groups failures. */
    EdgewiseStatus (*fail)(EdgewiseHost *host, EdgewiseStatus status, const char *message);
    /* In `run`: adds the next output, and returns the memory for its elements. */
    void *(*output)(EdgewiseHost *host, EdgewiseDType dtype, int32_t rank, const int64_t *shape);
};

typedef struct {
    int32_t version;  /* EDGEWISE_PLUGIN_VERSION */
    const char *name; /* what is under test, with its version */
    /* "onnx": ONNX's text syntax. `run` gets the graph's inputs, and gives its outputs.
     * "torch": a PyTorch function. `run` gets all its arguments, and writes to them as it does. */
    const char *takes;

    /* Once for each case. `source` lasts until `release`. */
    EdgewiseStatus (*compile)(EdgewiseHost *host, const char *source, void **program);
    /* Once for each run of the case. */
    EdgewiseStatus (*run)(EdgewiseHost *host, void *program, const EdgewiseTensor *inputs,
                          int32_t input_count);
    /* Optional: after the last run of a program that compiled. */
    void (*release)(void *program);
    /* Optional: once in each process. A failure ends the command with exit code 2. */
    EdgewiseStatus (*start)(EdgewiseHost *host);
} EdgewisePlugin;

__attribute__((visibility("default"))) const EdgewisePlugin *edgewise_plugin(void);

#ifdef __cplusplus
}
#endif

#endif
