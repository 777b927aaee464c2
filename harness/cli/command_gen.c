// `gen`.
#include "corpus/case/case_file.h"
#include "corpus/case/files.h"
#include "generators/neighbours.h"
#include "harness/campaign/campaign.h"
#include "harness/cli/command.h"
#include "harness/cli/motif_files.h"
#include "harness/support/search.h"

static bool write_case(Invocation *invocation, Arena *scratch, const GeneratorOptions *options,
                       uint64_t seed, uint64_t index) {
    const char *folder = invocation->arguments.values[FLAG_OUTPUT];
    const char *name = arena_printf(scratch, "seed%llu-%06llu.json", (unsigned long long)seed,
                                    (unsigned long long)index);
    Generated generated;
    Diagnostic *trouble = &invocation->trouble;
    // The folder comes after the first case, so that options which admit none leave nothing behind.
    return generate_or_derive(scratch, options, seed, index, &generated, trouble) &&
           (index > 0 || folder_make(folder, trouble)) &&
           case_save(scratch, &generated.subject, search_join(scratch, folder, name), trouble);
}

int command_gen(Invocation *invocation) {
    const Arguments *arguments = &invocation->arguments;
    Diagnostic *trouble = &invocation->trouble;
    const char *folder = arguments->values[FLAG_OUTPUT];
    if (!folder || !arguments->values[FLAG_CASES]) {
        diagnose(trouble, "gen needs --cases N and -o DIR");
        return EXIT_TROUBLE;
    }
    uint64_t cases = 0, seed = 0, written = 0;
    GeneratorOptions options;
    if (!arguments_number(arguments, FLAG_CASES, 1, MOST_CASES, &cases, trouble) ||
        !arguments_number(arguments, FLAG_SEED, 0, UINT64_MAX, &seed, trouble) ||
        !invocation_generator(invocation, &options))
        return EXIT_TROUBLE;
    generator_options_widen(&options);
    if (!motif_files_fit(&options, trouble))
        return EXIT_TROUBLE;

    process_catch_interrupts();
    Arena scratch = {0};
    while (written < cases && (!process_interrupted() || diagnose(trouble, "interrupted")) &&
           write_case(invocation, &scratch, &options, seed, written)) {
        written++;
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    if (written > 0)
        console_print(invocation->out, "wrote %s to %s\n",
                      console_amount(invocation->arena, (int64_t)written, "case"), folder);
    document_set_count(invocation->document, "cases", (int64_t)written);
    document_set_text(invocation->document, "folder", folder);
    return written == cases ? EXIT_CLEAN : EXIT_TROUBLE;
}
