// `fuzz`: from flags to a plan.
#include "harness/cli/campaign_flags.h"
#include "harness/cli/campaign_summary.h"
#include "reports/escape.h"

static bool make_plan(Invocation *invocation, Plan *plan) {
    const char *const *values = invocation->arguments.values;
    if (!campaign_flags_plan(invocation, FLAG_TIME, plan) ||
        !engine_choose(invocation->arena, values[FLAG_ENGINE], values[FLAG_NO_CORPUS],
                       &plan->targets, &plan->engine, &invocation->trouble))
        return false;
    plan->steers = plan->steers && plan->engine.kind == ENGINE_RANDOM;
    return true;
}

static void announce(Invocation *invocation, const Plan *plan, const Folder *folder) {
    Arena *arena = invocation->arena;
    const char *fault = invocation->arguments.values[FLAG_INJECT];
    console_print(stderr, "Fuzzing");
    for (int i = 0; i < plan->targets.count; i++)
        console_print(stderr, "%s %s", i ? "," : "", plan->targets.items[i].label);
    if (plan->engine.kind != ENGINE_RANDOM)
        console_print(stderr, " by %s", engine_name(&plan->engine));
    if (fault)
        console_styled(stderr, STYLE_NOTICE, " with the planted fault %s", fault);
    console_print(stderr, ": seed %llu, %s, in %s", (unsigned long long)plan->seed,
                  console_amount(arena, plan->jobs, "worker"), escape_line(arena, folder->path));
    if (folder_case_count(folder) > 0)
        console_print(stderr, ", after %s",
                      console_amount(arena, folder_case_count(folder), "earlier case"));
    console_print(stderr, "%s\n", plan->cases || plan->seconds > 0 ? "" : "; Ctrl-C stops it");
}

static bool keep_corpus(Invocation *invocation, const Engine *engine) {
    int size;
    Diagnostic cause;
    if (!engine_end(engine, &size, &cause))
        return !invocation->trouble.message[0] &&
               diagnose(&invocation->trouble, "%s", cause.message);
    if (!engine->corpus)
        return true;
    document_set_text(invocation->document, "corpus", engine->corpus);
    document_set_count(invocation->document, "corpus_cases", size);
    console_print(stderr, "Kept %s in %s\n", console_amount(invocation->arena, size, "case"),
                  escape_line(invocation->arena, engine->corpus));
    return true;
}

int command_fuzz(Invocation *invocation) {
    const char *path = invocation->arguments.values[FLAG_OUTPUT];
    Diagnostic *trouble = &invocation->trouble;
    Plan plan;
    Folder folder;
    Known known;
    if (!make_plan(invocation, &plan) || !campaign_flags_known(invocation, &known) ||
        !folder_open(&folder, path ? path : "campaign", trouble))
        return EXIT_TROUBLE;
    if (!invocation->arguments.values[FLAG_SEED])
        folder_last_seed(&folder, &plan.seed);
    int code = EXIT_TROUBLE;
    if (engine_begin(invocation->arena, &plan.engine, folder.path,
                     (uint64_t)folder_case_count(&folder), trouble)) {
        process_catch_interrupts();
        announce(invocation, &plan, &folder);
        code = campaign_summary_run(invocation, &plan, &known, &folder);
        code = keep_corpus(invocation, &plan.engine) ? code : EXIT_TROUBLE;
    }
    folder_close(&folder);
    return code;
}
