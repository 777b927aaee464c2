// A compiler for chains of Neg, Abs and Identity on float32 and int32, with the bugs that the
// variable BUGS lists, as in "Neg float32 add-one, Abs int32 seven Neg": the operator, the dtype or
// "any", what it does, and perhaps the operator that must come before.
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "backends/plugin/edgewise_plugin.h"

// A second build may have bugs of its own.
#ifndef BUGS
#define BUGS getenv("BUGS")
#endif

enum { MOST_VALUES = 128, MOST_ELEMENTS = 4096, WORD = 32 };

typedef struct {
    char name[WORD], op[WORD];
    const EdgewiseTensor *like; // the input that it has its dtype and shape from
    double *data;
} Value;

typedef struct {
    EdgewiseHost *host;
    int count;
    Value values[MOST_VALUES];
} Machine;

static bool is(const char *word, const char *wanted) {
    return strcmp(word, wanted) == 0;
}

static bool is_first_time(void) {
    int file = open("happened", O_WRONLY | O_CREAT | O_EXCL, 0600);
    return file >= 0 && close(file) == 0;
}

static void stall(EdgewiseHost *host, const char *does) {
    if (is(does, "hang") || (is(does, "hang-once") && is_first_time()))
        pause();
    // It crashes, and whoever would confirm that is kept waiting.
    if (is(does, "crash-then-hang") && !is_first_time() && creat("confirming", 0600) >= 0)
        pause();
    for (int turn = 0; is(does, "spin"); turn = !turn) {
        host->phase(host, turn ? "simplify" : "fuse");
        usleep(1000);
    }
    if (is(does, "crash") || is(does, "crash-then-hang"))
        raise(SIGSEGV);
    if (is(does, "killed") || (is(does, "killed-once") && is_first_time()))
        raise(SIGKILL);
}

static double spoil(const char *does, double right) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (is(does, "garbage"))
        return (double)now.tv_nsec;
    if (is(does, "absolute"))
        return fabs(right);
    if (is(does, "one"))
        return 1;
    if (is(does, "lose-nan"))
        return isnan(right) ? 0 : right;
    return is(does, "add-one") ? right + 1 : is(does, "seven") ? 7 : right;
}

static EdgewiseStatus misbehave(EdgewiseHost *host, Value *value, const char *before) {

    const char *dtype = value->like->dtype == EDGEWISE_INT32 ? "int32" : "float32";
    for (const char *bug = BUGS; bug; bug = strchr(bug + 1, ',')) {
        char op[WORD], only[WORD], does[WORD], after[WORD] = "";
        if (sscanf(bug + (*bug == ','), "%31s %31s %31[^, ] %31[^, ]", op, only, does, after) < 3)
            break;
        if (!is(op, value->op) || !(is(only, dtype) || is(only, "any")) ||
            (*after && !is(after, before)))
            continue;
        if (is(does, "refuse") || is(does, "lack"))
            return host->fail(host, is(does, "lack") ? EDGEWISE_UNSUPPORTED : EDGEWISE_ERROR,
                              "bad operand");
        if (is(does, "crash-if-large") && value->like->count > 8)
            raise(SIGSEGV);

        stall(host, does);
        for (int64_t at = 0; at < value->like->count; at++)
            value->data[at] = spoil(does, value->data[at]);
    }
    return EDGEWISE_OK;
}

static Value *add_value(Machine *machine, const char *name, const EdgewiseTensor *like) {
    static double memory[MOST_VALUES][MOST_ELEMENTS];
    Value *value = &machine->values[machine->count];
    *value = (Value){.like = like, .data = memory[machine->count++]};
    snprintf(value->name, sizeof value->name, "%.*s", (int)strcspn(name, ",) "), name);
    return value;
}

static const Value *find_value(const Machine *machine, const char *name) {
    for (const Value *value = machine->values; value < machine->values + machine->count; value++)
        if (strlen(value->name) == strcspn(name, ",)") &&
            strncmp(value->name, name, strlen(value->name)) == 0)
            return value;
    return NULL;
}

// The name after the type that starts at `port`, as in "float[2, n0] x0, ...".
static const char *port_name(const char *port) {
    port += strcspn(port, "[ ");
    return (*port == '[' ? strchr(port, ']') + 1 : port) + 1;
}

static const char *next_port(const char *name) {
    name += strcspn(name, ",)");
    return *name == ',' ? name + 2 : NULL;
}

static bool take_inputs(Machine *machine, const char *source, const EdgewiseTensor *inputs,
                        int count) {
    const char *port = strstr(source, "main (") + strlen("main (");
    for (const EdgewiseTensor *input = inputs; input < inputs + count;
         input++, port = next_port(port_name(port))) {
        if (input->count > MOST_ELEMENTS ||
            (input->dtype != EDGEWISE_INT32 && input->dtype != EDGEWISE_FLOAT32))
            return false;
        Value *value = add_value(machine, port_name(port), input);
        for (int64_t at = 0; at < input->count; at++)
            value->data[at] = input->dtype == EDGEWISE_INT32 ? (double)((int32_t *)input->data)[at]
                                                             : ((float *)input->data)[at];
    }
    return true;
}

static EdgewiseStatus run_node(Machine *machine, const char *line) {
    char name[WORD], op[WORD], operand[WORD];
    bool is_known = sscanf(line, "%31s = %31[A-Za-z](%31[^)])", name, op, operand) == 3 &&
                    (is(op, "Neg") || is(op, "Abs") || is(op, "Identity"));
    const Value *from = is_known ? find_value(machine, operand) : NULL;
    if (!from || machine->count == MOST_VALUES)
        return machine->host->fail(machine->host, EDGEWISE_UNSUPPORTED, "no kernel");
    Value *value = add_value(machine, name, from->like);
    memcpy(value->op, op, sizeof op);
    for (int64_t at = 0; at < from->like->count; at++)
        value->data[at] = is(op, "Neg")   ? -from->data[at]
                          : is(op, "Abs") ? fabs(from->data[at])
                                          : from->data[at];
    return misbehave(machine->host, value, from->op);
}

static void give_output(EdgewiseHost *host, const Value *value) {
    const EdgewiseTensor *like = value->like;
    void *output = host->output(host, like->dtype, like->rank, like->shape);
    for (int64_t at = 0; at < like->count; at++) {
        if (like->dtype == EDGEWISE_INT32)
            ((uint32_t *)output)[at] = (uint32_t)(int64_t)value->data[at];
        else
            ((float *)output)[at] = (float)value->data[at];
    }
}

static EdgewiseStatus compile(EdgewiseHost *host, const char *source, void **program) {
    *program = (void *)source;
    return strstr(source, "\n    <") ? host->fail(host, EDGEWISE_UNSUPPORTED, "no constants")
                                     : EDGEWISE_OK;
}

static EdgewiseStatus run(EdgewiseHost *host, void *program, const EdgewiseTensor *inputs,
                          int32_t count) {
    const char *source = program;
    Machine machine = {host};
    if (!take_inputs(&machine, source, inputs, count))
        return host->fail(host, EDGEWISE_UNSUPPORTED, "no such tensor");
    for (const char *line = strstr(source, "\n{\n") + 2; line[1] != '}';
         line = strchr(line + 1, '\n')) {
        EdgewiseStatus status = run_node(&machine, line);
        if (status != EDGEWISE_OK)
            return status;
    }
    for (const char *port = strstr(source, "=> (") + strlen("=> ("); port;
         port = next_port(port_name(port)))
        give_output(host, find_value(&machine, port_name(port)));
    return EDGEWISE_OK;
}

const EdgewisePlugin *edgewise_plugin(void) {
    static const EdgewisePlugin PLUGIN = {1, "toy 1", "onnx", compile, run};
    return &PLUGIN;
}
