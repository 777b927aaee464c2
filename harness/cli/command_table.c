#include "harness/cli/command_table.h"

#include <limits.h>

#define FLAGS(...) FLAG_LIST(__VA_ARGS__, FLAG_JSON, FLAG_HELP, FLAG_VERSION)
#define NO_OWN_FLAGS FLAG_LIST(FLAG_JSON, FLAG_HELP, FLAG_VERSION)
#define TARGET_FLAGS FLAG_BACKEND, FLAG_INJECT, FLAG_TIMEOUT, FLAG_PYTHON
#define GENERATOR_FLAGS                                                                            \
    FLAG_CASES, FLAG_SEED, FLAG_OPS, FLAG_SKIP_OPS, FLAG_REQUIRE_OP, FLAG_DTYPES, FLAG_PROFILE,    \
        FLAG_MOTIFS, FLAG_RUNS

const Command COMMANDS[] = {
    {"fuzz", command_fuzz, "[-b B]... [--cases N] [--time T] [-o DIR]", "run or resume a campaign",
     "Generates cases and runs them on each backend (default cpu), until a limit or Ctrl-C.\n"
     "Each distinct failure is reduced and saved in DIR (default ./campaign), whose earlier\n"
     "findings are rerun first.",
     FLAGS(TARGET_FLAGS, GENERATOR_FLAGS, FLAG_OUTPUT, FLAG_TIME, FLAG_JOBS, FLAG_SHARD,
           FLAG_STOP_AT_FIRST, FLAG_NO_STEER, FLAG_NO_FEEDBACK, FLAG_NO_SETTINGS, FLAG_NO_REDUCE,
           FLAG_UPDATE_KNOWN, FLAG_ENGINE, FLAG_NO_CORPUS, FLAG_KNOWN, FLAG_PACK, FLAG_AROUND,
           FLAG_INPUTS_OF, FLAG_BASELINE)},
    {"triage", command_triage, "DIR [-b B]... [--time T]", "work off a campaign's queue",
     "Confirms, reduces and groups the failures that wait in the campaign folder DIR. Without -b,\n"
     "it runs them on the backends that they failed on.",
     FLAGS(TARGET_FLAGS, FLAG_TIME, FLAG_JOBS, FLAG_ENGINE, FLAG_KNOWN, FLAG_UPDATE_KNOWN,
           FLAG_PACK, FLAG_BASELINE),
     1, 1},
    {"replay", command_replay, "PATH... [-b B]...", "run stored cases, and show each difference",
     "Runs case files, and the *.json and *.json.gz under folders, on each backend (default cpu).",
     FLAGS(TARGET_FLAGS, FLAG_PACK, FLAG_CORPUS), 0, INT_MAX},
    {"reach", command_reach, "PATH... -b B", "list the rewrites that stored cases wake",
     "Runs case files on each backend, and lists which of its rewrites they woke, and which they\n"
     "never did. It judges nothing.",
     FLAGS(FLAG_BACKEND, FLAG_TIMEOUT, FLAG_PYTHON, FLAG_PACK, FLAG_CORPUS), 0, INT_MAX},
    {"reduce", command_reduce, "CASE [-b B] -o FILE", "make a failing case as small as it gets",
     "Writes the smallest case that fails on the backend (default cpu) with the same verdict,\n"
     "phase and message.",
     FLAGS(TARGET_FLAGS, FLAG_OUTPUT), 1, 1},
    {"gate", command_gate, "PATH... [-b B]... [--known FILE] [--junit FILE]", "decide on a release",
     "Like replay, but exits 0 only if each backend passes a case, and every other verdict is\n"
     "just what the known-issues file lists. Of fresh cases, only a new divergence fails it.",
     FLAGS(TARGET_FLAGS, FLAG_JUNIT, FLAG_MARKDOWN, FLAG_UPDATE_KNOWN, FLAG_FUZZ, FLAG_JOBS,
           FLAG_OUTPUT, FLAG_KNOWN, FLAG_PACK, FLAG_CORPUS, GENERATOR_FLAGS),
     0, INT_MAX},
    {"gen", command_gen, "--cases N [--seed N] -o DIR", "write generated cases",
     "Writes the cases that fuzz would run, with their reference outputs, one file each.",
     FLAGS(GENERATOR_FLAGS, FLAG_AROUND, FLAG_INPUTS_OF, FLAG_OUTPUT)},
    {"record", command_record, "PATH... [-b B]", "store outputs in written cases",
     "Stores what the backend (default reference) returns. A case on which it fails, or disagrees\n"
     "with the reference, is left as it was. A case without runs gets some, aimed at the edges.",
     FLAGS(TARGET_FLAGS), 1, INT_MAX},
    {"import", command_import, "FILE -o CASE", "make a case of a script or a model",
     "Takes a .py script that calls torch.compile or torch.export, a .pt2 file or an .onnx model,\n"
     "and stores the outputs of eager PyTorch or ONNX Runtime. Importing a script RUNS it, and a\n"
     ".pt2 file can run code too: import only what you trust.",
     FLAGS(FLAG_OUTPUT, FLAG_PICK, FLAG_TIMEOUT, FLAG_PYTHON), 1, 1},
    {"show", command_show, "CASE [--as FORM] [-b B]", "print a program, or what it compiles to",
     "Prints the program; a PyTorch function, an ONNX model or StableHLO modules; or what the\n"
     "included compiler makes of it, with the options of -b (such as cpu:disable=fuse) and the\n"
     "fault of --inject.",
     FLAGS(FLAG_AS, FLAG_BACKEND, FLAG_INJECT), 1, 1},
    {"backends", command_backends, "", "list the backends",
     "Lists the backends, whether each can run here, and if not, what to do.", NO_OWN_FLAGS},
    {"faults", command_faults, "", "list the bugs that --inject can plant",
     "Lists the bugs that --inject can plant in the included compiler.", NO_OWN_FLAGS},
    {"setup", command_setup, "B...", "install an outside compiler",
     "Installs what each backend needs into the user's cache folder.", NO_OWN_FLAGS, 1, INT_MAX},
    {"export", command_export, "CASE -b B -o DIR", "write a reproducer and a bug report",
     "Writes a script that needs only the backend's own packages, and fails while the bug is "
     "there;\n"
     "and a report in Markdown.",
     FLAGS(TARGET_FLAGS, FLAG_OUTPUT), 1, 1},
    {"report", command_report, "DIR", "write a campaign's report",
     "Writes DIR/report.html, one file that works offline.", NO_OWN_FLAGS, 1, 1},
    {"merge", command_merge, "DIR... -o DIR", "join campaigns",
     "Joins campaign folders into one, with one finding for each bug. Merging a folder again "
     "counts\n"
     "nothing twice.",
     FLAGS(FLAG_OUTPUT), 1, INT_MAX},
    {"distill", command_distill, "DIR [-b B]", "thin out an engine's corpus",
     "Cuts the corpus that an engine grew in the campaign folder DIR down to fewer cases with\n"
     "the same coverage. With -o, writes those there, and leaves the corpus whole.",
     FLAGS(FLAG_BACKEND, FLAG_OUTPUT), 1, 1},
    {"bisect", command_bisect, "CASE -b B [--from V] [--to V]",
     "find the release that fixed or broke a case",
     "Installs releases of the backend's compiler in throwaway environments, and names the latest\n"
     "that fixed or broke the case. It exits 0 if there is one, and 1 if all pass or all fail.\n"
     "With --git it judges one build, for `git bisect run`: 0 good, 1 bad, 125 cannot tell.",
     FLAGS(TARGET_FLAGS, FLAG_FROM, FLAG_TO, FLAG_VERDICT, FLAG_SAYS, FLAG_GIT, FLAG_FIND_FIX), 1,
     1},
};

const int COMMAND_COUNT = COUNT_OF(COMMANDS);
