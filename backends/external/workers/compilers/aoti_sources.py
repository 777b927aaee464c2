"""AOTInductor's C++ for many models, arranged so that what they have in common is built once.

Each model's file repeats the runtime, which is most of its cost. Here the runtime is a library of
its own, whose one model class passes each call on to the model that has been selected.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

INTERFACE = re.compile(r'(?s)// Definition of AOTI runtime interface.*?\n\} // extern "C"\n')
CONSTRUCTOR = re.compile(
    r"AOTInductorModel::AOTInductorModel\([^)]*\)\s*: AOTInductorModelBase\("
    r"((?:\d+,\s*){3})device_str,\s*std::move\(cubin_dir\),\s*true\)"
)
FOLDS_NOTHING = re.compile(r"::_const_run_impl\([^)]*\) \{\}")
INCLUDE = re.compile(r"(?m)^\s*#include .*$")
KERNEL = re.compile(r'extern "C"\s+void\s+(\w+)\(')
KERNEL_HEADER = "torch/csrc/inductor/cpp_prefix.h"
WRAPPER_HEADER = "torch/csrc/inductor/aoti_include/cpu.h"

HEADER = """
#include <torch/csrc/inductor/aoti_include/cpu.h>
#include <iostream>
#include <sstream>
#define DESCRIBE describe(std::shared_ptr<ConstantMap> constants_map, \\
                          std::shared_ptr<std::vector<ConstantHandle>> constants_array)
#define RUN(name) name(AtenTensorHandle* inputs, AtenTensorHandle* outputs, \\
                       DeviceStreamType stream, AOTIProxyExecutorHandle executor)
#define FOLD(name) name(DeviceStreamType, AOTIProxyExecutorHandle, bool)
namespace torch::aot_inductor {
using Folded = std::unordered_map<std::string, AtenTensorHandle>;
// Adds no field, so that any model can be taken for one.
struct Joined : AOTInductorModel {};
struct Entry {
    size_t inputs, outputs, constants;
    void (Joined::*describe)(std::shared_ptr<ConstantMap>,
                             std::shared_ptr<std::vector<ConstantHandle>>);
    void RUN((Joined::*run));
};
}
"""

RUNTIME = """
#define _binary_constants_bin_start (*selected_constants)
{header}
{interface}
uint8_t (*selected_constants)[];
namespace torch::aot_inductor {{
static const Entry* selected;
extern "C" void select_model(const Entry* entry, uint8_t (*constants)[]) {{
    selected = entry;
    selected_constants = constants;
}}
AOTInductorModel::AOTInductorModel(std::shared_ptr<ConstantMap> map,
                                   std::shared_ptr<std::vector<ConstantHandle>> array,
                                   const std::string& device, std::optional<std::string> folder)
    : AOTInductorModelBase(selected->inputs, selected->outputs, selected->constants, device,
                           std::move(folder), true) {{
    (static_cast<Joined*>(this)->*selected->describe)(std::move(map), std::move(array));
}}
Folded FOLD(AOTInductorModel::const_run_impl) {{ return {{}}; }}
void RUN(AOTInductorModel::run_impl) {{
    (static_cast<Joined*>(this)->*selected->run)(inputs, outputs, stream, executor);
}}
}}
"""

WRAPPER = """
#line 1 "{name}"
namespace torch::aot_inductor::{name} {{
struct AOTInductorModel : Joined {{
    void DESCRIBE;
    void RUN(run_impl);
    Folded FOLD(const_run_impl);
    void _const_run_impl(std::vector<AtenTensorHandle>&, DeviceStreamType, AOTIProxyExecutorHandle);
}};
{body}
extern "C" const Entry entry_of_{name} = {{
    {counts}
    static_cast<decltype(Entry::describe)>(&AOTInductorModel::describe),
    static_cast<decltype(Entry::run)>(&AOTInductorModel::run_impl)}};
}}
"""

KERNELS = '\n#line 1 "{name}"\nnamespace {name} {{\n{body}\n}}\n'


@dataclass(frozen=True)
class Part:
    """Of a file that several models share."""

    includes: Sequence[str]
    text: str


@dataclass(frozen=True)
class Sources:
    runtime: str
    wrapper: Part
    kernels: Part


def part_of(template: str, body: str, **fields: str) -> Part:
    includes = [line.strip() for line in INCLUDE.findall(body)]
    return Part(includes, template.format(body=INCLUDE.sub("", body), **fields))


def rearranged(name: str, wrapper: str, kernels: str) -> Sources | None:
    """None for code that is not of the usual form. The C++ compiler will call the model `name`."""
    interface, constructor = INTERFACE.search(wrapper), CONSTRUCTOR.search(wrapper)
    if not interface or not constructor or not FOLDS_NOTHING.search(wrapper):
        return None
    body = wrapper.replace(interface[0], "")
    body = body.replace(constructor[0], "void AOTInductorModel::DESCRIBE")
    body = body.replace("namespace torch::aot_inductor {", 'extern "C++" {')
    body = re.sub(r"(?m)^.*\bthis->kernels_\b.*$", "", body)  # only a GPU's kernels are kept there
    for kernel in KERNEL.findall(kernels):
        body, kernels = (re.sub(rf"\b{kernel}\b", f"{kernel}_{name}", x) for x in (body, kernels))
    return Sources(
        RUNTIME.format(header=HEADER, interface=interface[0]),
        part_of(WRAPPER, body, name=name, counts=constructor[1]),
        part_of(KERNELS, kernels, name=name),
    )


def joined(parts: Sequence[Part]) -> str:
    includes = dict.fromkeys(line for part in parts for line in part.includes)
    return "\n".join([*includes, *(part.text for part in parts)])


def complaints_by_model(output: str) -> dict[str, str]:
    """From the C++ compiler's output, each model's first error."""
    complaints: dict[str, str] = {}
    name = ""
    for line in output.splitlines():
        own = re.match(r"(model_\d+):.*(?:error:|required from here)", line)
        name = own[1] if own else name
        if name and re.search(r"\berror: ", line):
            complaints.setdefault(name, line)
    return complaints
