// The host of a compiled program during one execution: it holds the buffers and the scalars, lays
// out the inputs, and reads back the results.
#ifndef EDGEWISE_MACHINE_H
#define EDGEWISE_MACHINE_H

#include "backends/compiler/loops.h"
#include "backends/cpu/pool.h"
#include "corpus/case/outcome.h"

// What a correct program's results do not depend on.
typedef struct {
    GuardSide side;
    unsigned char poison;       // of the buffers that the program allocates
    unsigned char input_poison; // round and between the elements of inputs
} Conditions;

typedef struct Machine Machine;

// What the program calls back, in the order of its type Host.
typedef struct {
    void (*allocate)(Machine *machine, int buffer, int64_t count);
    void (*embed)(Machine *machine, int buffer, const char *bytes);
    void (*release)(Machine *machine, int buffer);
    // Only for a grid. `fetch` comes before the host reads from a buffer.
    void (*launch)(Machine *machine, int kernel);
    void (*fetch)(Machine *machine, int buffer);
} HostCalls;

struct Machine {
    HostCalls calls; // first; they start out as machine_allocate and its kin
    Arena *arena;
    Pool *pool;
    const Loops *loops;
    const Run *run;
    Conditions conditions;
    int buffer_count, slot_count;
    Lease *leases;
    void **buffers;
    int64_t *slots;
    bool wrote_outside; // of a buffer, or of an input's elements
    void *context;      // for whoever replaces the calls
};

typedef void Entry(Machine *host, void **buffers, int64_t *slots);

void machine_start(Machine *machine, Arena *arena, Pool *pool, const Loops *loops, const Run *run,
                   Conditions conditions);
// May be called again after the loops have been extended.
void machine_execute(Machine *machine, Entry *entry);
// A constant, or a scheduled integer term.
int64_t machine_integer(const Machine *machine, const Term *term);
// Copies the results into the arena. Spoils the inputs, so it is called once.
RunResult machine_results(Machine *machine);
// Gives back every buffer; `wrote_outside` is then final.
void machine_stop(Machine *machine);

void machine_allocate(Machine *machine, int buffer, int64_t count);
void machine_embed(Machine *machine, int buffer, const char *bytes);
void machine_release(Machine *machine, int buffer);

#endif
