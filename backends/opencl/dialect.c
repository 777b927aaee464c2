#include "backends/opencl/dialect.h"

const DeviceDialect OPENCL_DIALECT = {
    .opening = "",
    .closing = "",
    .float64 = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n",
    .wide_atomics = "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n",
    .overloads_math = true,
    .helper = "static ",
    .kernel = "__kernel ",
    .global = "__global ",
    .thread = "get_global_id(0)",
    .atomics = {{"unsigned", "atomic_cmpxchg"}, {"unsigned long", "atom_cmpxchg"}},
    .wide_add = "atom_add",
};
