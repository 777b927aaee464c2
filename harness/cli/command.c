// The helpers of command.h.
#include "harness/cli/command.h"

#include "harness/cli/motif_files.h"
#include "harness/cli/parent_case.h"
#include "harness/support/installed.h"
#include "reports/escape.h"
#include "reports/paths.h"

enum { LARGEST_PACK = 256 };

bool invocation_parse_targets(Invocation *invocation, const Lines *specs, const char *fault,
                              Targets *targets) {
    const Arguments *arguments = &invocation->arguments;
    Diagnostic *trouble = &invocation->trouble;
    double timeout = 0;
    if (!arguments_seconds(arguments, FLAG_TIMEOUT, &timeout, trouble) ||
        !targets_parse(invocation->arena, specs, fault, timeout, targets, trouble))
        return false;
    const char *python = arguments->values[FLAG_PYTHON];
    if (python)
        targets_use_python(invocation->arena, targets, python);
    uint64_t pack_size = 0;
    if (!arguments_number(arguments, FLAG_PACK, 1, LARGEST_PACK, &pack_size, trouble))
        return false;
    for (int i = 0; i < targets->count; i++) {
        targets->items[i].pack_size = (int)pack_size;
        Diagnostic cause;
        if (!target_available(&targets->items[i], &cause))
            return diagnose(trouble, "backend %s cannot run here: %s", targets->items[i].label,
                            cause.message);
    }
    return true;
}

bool invocation_targets(Invocation *invocation, const char *fallback, Targets *targets) {
    const Arguments *arguments = &invocation->arguments;
    Lines specs = arguments->backends.count ? arguments->backends : (Lines){1, &fallback};
    return invocation_parse_targets(invocation, &specs, arguments->values[FLAG_INJECT], targets);
}

bool invocation_target(Invocation *invocation, const char *fallback, Target *target) {
    if (invocation->arguments.backends.count > 1)
        return diagnose(&invocation->trouble, "this command takes one backend");
    Targets targets;
    if (!invocation_targets(invocation, fallback, &targets))
        return false;
    *target = targets.items[0];
    return true;
}

bool invocation_generator(Invocation *invocation, GeneratorOptions *options) {
    const char *const *values = invocation->arguments.values;
    GeneratorFlags flags = {.ops = values[FLAG_OPS],
                            .skip_ops = values[FLAG_SKIP_OPS],
                            .dtypes = values[FLAG_DTYPES],
                            .profile = values[FLAG_PROFILE],
                            .require_op = values[FLAG_REQUIRE_OP]};
    uint64_t runs = 0;
    if (!generator_options_parse(&flags, options, &invocation->trouble) ||
        !arguments_number(&invocation->arguments, FLAG_RUNS, 1, MOST_GENERATED_RUNS, &runs,
                          &invocation->trouble))
        return false;
    options->runs = (int)runs;
    return parent_case_load(invocation->arena, &invocation->arguments, options,
                            &invocation->trouble) &&
           motif_files_load(invocation->arena, &invocation->arguments.motifs, &options->own_motifs,
                            &invocation->trouble);
}

const char *invocation_corpus(const Invocation *invocation) {
    Diagnostic unused;
    const char *corpus = installed_corpus(invocation->arena, &unused);
    return corpus ? path_real(invocation->arena, corpus) : NULL;
}

bool invocation_add_corpus(Invocation *invocation) {
    Lines *operands = &invocation->arguments.operands;
    if (!invocation->arguments.values[FLAG_CORPUS])
        return operands->count > 0 ||
               diagnose(&invocation->trouble, "no cases: name files or folders, or give --corpus");
    if (!installed_corpus(invocation->arena, &invocation->trouble))
        return diagnose_within(&invocation->trouble, "--corpus");
    const char *corpus = invocation_corpus(invocation);
    ARENA_PUSH(invocation->arena, operands->lines, operands->count, corpus);
    return true;
}

static Text begin_command(const Invocation *invocation, const char *name, const char *path) {
    Arena *arena = invocation->arena;
    Text command = {arena};
    text_printf(&command, "%s %s %s", escape_shell(arena, invocation->program), name,
                escape_shell(arena, path[0] == '-' ? arena_printf(arena, "./%s", path) : path));
    return command;
}

static void add_flag(Text *command, const char *name, const char *value) {
    if (value)
        text_printf(command, " %s %s", name, escape_shell(command->arena, value));
}

static const char *end_command(const Invocation *invocation, Text *command, const char *planted) {
    add_flag(command, "--inject", planted);
    add_flag(command, "--timeout", invocation->arguments.values[FLAG_TIMEOUT]);
    add_flag(command, "--python", invocation->arguments.values[FLAG_PYTHON]);
    return text_string(command);
}

const char *invocation_replay_command(const Invocation *invocation, const char *path,
                                      const char *backend, const char *planted) {
    Text command = begin_command(invocation, "replay", path);
    add_flag(&command, "-b", backend);
    return end_command(invocation, &command, planted);
}

const char *invocation_triage_command(const Invocation *invocation, const char *folder) {
    const Arguments *arguments = &invocation->arguments;
    Text command = begin_command(invocation, "triage", folder);
    for (int i = 0; i < arguments->backends.count; i++)
        add_flag(&command, "-b", arguments->backends.lines[i]);
    add_flag(&command, "--engine", arguments->values[FLAG_ENGINE]);
    add_flag(&command, "--known", arguments->values[FLAG_KNOWN]);
    return end_command(invocation, &command, arguments->values[FLAG_INJECT]);
}

void document_set_tally(cJSON *object, const int64_t counts[VERDICT_COUNT]) {
    cJSON *tally = document_section(object, "verdicts");
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        document_set_count(tally, verdict_name((Verdict)verdict), counts[verdict]);
}
