// Stands in for libcuda.so.1. `launch` plays a kernel, whose fault shows only at the next wait, and
// then lasts as long as the process.
enum { NOT_INITIALIZED = 3 };

int launch(int fault);
int cuDeviceGetCount(int *count);
int cuCtxSynchronize(void);

static int state = NOT_INITIALIZED;

int launch(int fault) {
    if (state == NOT_INITIALIZED || state == 0)
        state = fault;
    return 0;
}

int cuDeviceGetCount(int *count) {
    *count = 1;
    return state == NOT_INITIALIZED ? state : 0;
}

int cuCtxSynchronize(void) {
    return state;
}
