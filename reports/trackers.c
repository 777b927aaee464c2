// Each list follows the file that is named above it, in that project's .github/ISSUE_TEMPLATE.
#include "reports/trackers.h"

#include <string.h>

enum {
    STORY = PART_SUMMARY | PART_EXPECTED,
    MACHINE = PART_SYSTEM | PART_PROCESSOR,
    ENVIRONMENT = PART_VERSION | MACHINE | PART_BACKEND,
};

// pt2-bug-report.yml
static const Section TORCH_COMPILE[] = {
    {"Describe the bug", STORY | PART_SCRIPT},
    {"Error logs", PART_LOG},
    {"Versions", ENVIRONMENT},
    {0},
};

// bug-report.yml, which ExecuTorch's matches
static const Section TORCH[] = {
    {"Describe the bug", STORY | PART_SCRIPT | PART_LOG},
    {"Versions", ENVIRONMENT},
    {0},
};

// 08-general.yml, without the questions that only the reporter can answer
static const Section ONNXRUNTIME[] = {
    {"Describe the issue", STORY | PART_PROGRAM},
    {"To reproduce", PART_SCRIPT | PART_LOG},
    {"Platform", .answer = "Linux"},
    {"OS Version", PART_SYSTEM},
    {"ONNX Runtime Version or Commit ID", PART_VERSION},
    {"ONNX Runtime API", .answer = "Python"},
    {"Architecture", PART_PROCESSOR},
    {"Execution Provider", PART_BACKEND},
    {0},
};

// bug-report.md
static const Section TVM[] = {
    {"Expected behavior", PART_EXPECTED},   {"Actual behavior", PART_SUMMARY | PART_LOG},
    {"Environment", ENVIRONMENT},           {"Steps to reproduce", PART_SCRIPT},
    {"Triage", .answer = "* needs-triage"}, {0},
};

// bug_report.yml
static const Section IREE[] = {
    {"What happened?", STORY | PART_LOG},
    {"Steps to reproduce your issue", PART_SCRIPT},
    {"Version information", PART_VERSION},
    {"Additional context", PART_PROGRAM | MACHINE | PART_BACKEND},
    {0},
};

// bug.yml
static const Section OPENVINO[] = {
    {"OpenVINO Version", PART_VERSION},
    {"Operating System", PART_SYSTEM},
    {"Device used for inference", PART_PROCESSOR | PART_BACKEND},
    {"Framework", .answer = "ONNX"},
    {"Model used", .answer = "See the script below."},
    {"Issue description", STORY | PART_PROGRAM},
    {"Step-by-step reproduction", PART_SCRIPT},
    {"Relevant log output", PART_LOG},
    {0},
};

// For a project whose template we do not follow, or that has none.
static const Section GENERAL[] = {
    {"Description", STORY | PART_PROGRAM},
    {"To reproduce", PART_SCRIPT},
    {"Output", PART_LOG},
    {"Versions", ENVIRONMENT},
    {0},
};

static const Tracker TRACKERS[] = {
    {"inductor", "", TORCH_COMPILE}, // the layer is the tag
    {"aoti", "", TORCH_COMPILE},
    {"aoti-triton", "", TORCH_COMPILE},
    {"torch-eager", "", TORCH},
    {"torch-onnx", "[ONNX] ", TORCH},
    {"onnxruntime", "", ONNXRUNTIME},
    {"tvm", "[Bug] ", TVM},
    {"tvm-onnx", "[Bug] ", TVM},
    {"iree", "", IREE},
    {"openvino", "[Bug]: ", OPENVINO},
    {"executorch", "", TORCH},
    {NULL, "", GENERAL},
};

const Tracker *tracker_for(const char *label) {
    size_t length = strcspn(label, ":");
    const Tracker *tracker = TRACKERS;
    while (tracker->backend &&
           (strlen(tracker->backend) != length || strncmp(tracker->backend, label, length) != 0))
        tracker++;
    return tracker;
}
