#include "backends/cuda/dialect.h"

// The text is C++ to NVRTC, and C to the emulator.
const DeviceDialect CUDA_DIALECT = {
    .opening = "#ifdef __cplusplus\nextern \"C\" {\n#endif\n",
    .closing = "#ifdef __cplusplus\n}\n#endif\n",
    .float64 = "",
    .wide_atomics = "",
    .helper = "static __device__ ",
    .kernel = "__global__ ",
    .global = "",
    .thread = "(long)blockIdx.x * blockDim.x + threadIdx.x",
    .atomics = {{"unsigned", "atomicCAS"}, {"unsigned long long", "atomicCAS"}},
    .wide_add = "atomicAdd",
};
