// A device has no guard pages. Its buffers start as poison, and end in a canary that is checked as
// they are given back.
#include "backends/device/mirror.h"

#include <setjmp.h>
#include <string.h>

// Room for a whole block of stray threads, each storing the widest dtype.
enum { CANARY_BYTES = THREADS_A_BLOCK * 8, WORD = 4 };

typedef struct {
    Device *device;
    Job *job;
    DeviceBuffer *buffers;
    Arena staging;
    jmp_buf failed; // the program cannot go on without what the device was to compute
} Mirror;

static void require(Mirror *mirror, bool succeeded) {
    if (!succeeded)
        longjmp(mirror->failed, 1);
}

static size_t size_on_device(const Device *device, size_t size) {
    if (!device->checks_bounds)
        return size + CANARY_BYTES;
    return device->program.uses_narrow_atomics ? (size + WORD - 1) / WORD * WORD : size;
}

static void upload(Machine *machine, int buffer) {
    Mirror *mirror = machine->context;
    Device *device = mirror->device;
    const Lease *lease = &machine->leases[buffer];
    if (!lease->size)
        return;
    size_t size = size_on_device(device, lease->size);
    DeviceBuffer *copy = &mirror->buffers[buffer];
    if (!copy->address)
        require(mirror, device->calls->allocate(device, mirror->job, size, copy));
    arena_reset(&mirror->staging);
    unsigned char *bytes = memset(arena_alloc(&mirror->staging, size), lease->poison, size);
    memcpy(bytes, lease->bytes, lease->size);
    require(mirror, device->calls->write(device, mirror->job, *copy, bytes, size));
}

static void download(Machine *machine, int buffer) {
    Mirror *mirror = machine->context;
    Device *device = mirror->device;
    const Lease *lease = &machine->leases[buffer];
    if (!mirror->buffers[buffer].address)
        return;
    size_t size = size_on_device(device, lease->size);
    arena_reset(&mirror->staging);
    unsigned char *bytes = arena_alloc(&mirror->staging, size);
    require(mirror, device->calls->read(device, mirror->job, mirror->buffers[buffer], bytes, size));
    memcpy(lease->bytes, bytes, lease->size);
    machine->wrote_outside |=
        !pool_is_poison(bytes + lease->size, size - lease->size, lease->poison);
}

static void drop_copy(Mirror *mirror, int buffer) {
    if (mirror->buffers[buffer].address)
        mirror->device->calls->release(mirror->device, mirror->buffers[buffer]);
    mirror->buffers[buffer].address = 0;
}

static void allocate(Machine *machine, int buffer, int64_t count) {
    machine_allocate(machine, buffer, count);
    upload(machine, buffer);
}

static void embed(Machine *machine, int buffer, const char *bytes) {
    machine_embed(machine, buffer, bytes);
    upload(machine, buffer);
}

static void release(Machine *machine, int buffer) {
    download(machine, buffer);
    drop_copy(machine->context, buffer);
    machine_release(machine, buffer);
}

static void launch(Machine *machine, int number) {
    Mirror *mirror = machine->context;
    const DeviceKernel *kernel = &mirror->device->program.kernels[number];
    const KernelParameters *parameters = &kernel->parameters;
    DeviceLaunch call = {number,
                         (size_t)machine_integer(machine, kernel->threads) / THREADS_A_BLOCK,
                         parameters->element_count + parameters->scalar_count};
    if (!call.blocks)
        return;
    arena_reset(&mirror->staging);
    call.arguments = ARENA_ARRAY(&mirror->staging, void *, call.count);
    call.sizes = ARENA_ARRAY(&mirror->staging, size_t, call.count);
    for (int i = 0; i < parameters->element_count; i++) {
        call.arguments[i] = &mirror->buffers[parameters->elements[i]->integer];
        call.sizes[i] = sizeof(DeviceBuffer);
    }
    for (int i = 0, at = parameters->element_count; i < parameters->scalar_count; i++, at++) {
        call.arguments[at] = &machine->slots[parameters->scalars[i]->slot];
        call.sizes[at] = dtype_size(parameters->scalars[i]->type);
    }
    require(mirror, mirror->device->calls->launch(mirror->device, mirror->job, &call));
}

static bool try_executing(Mirror *mirror, Machine *machine, Entry *entry) {
    if (setjmp(mirror->failed))
        return false;
    for (int input = 0; input < machine->loops->program->input_count; input++)
        upload(machine, input);
    machine_execute(machine, entry);
    for (int buffer = 0; buffer < machine->buffer_count; buffer++)
        download(machine, buffer);
    return true;
}

bool mirror_execute(Machine *machine, Entry *entry, Job *job) {
    Mirror mirror = {machine->context, job,
                     ARENA_ARRAY(machine->arena, DeviceBuffer, machine->buffer_count)};
    machine->calls = (HostCalls){allocate, embed, release, launch, download};
    machine->context = &mirror;
    bool finished = try_executing(&mirror, machine, entry);
    machine->context = mirror.device;
    for (int buffer = 0; buffer < machine->buffer_count; buffer++)
        drop_copy(&mirror, buffer);
    arena_free(&mirror.staging);
    return finished;
}
