#include "harness/engines/command_lines.h"

#include <signal.h>

#include "harness/store/corpus_store.h"
#include "harness/support/search.h"

void command_quieten_libfuzzer(Command *command) {
    COMMAND_ADD(command, "-verbosity=0", "-timeout=0", "-report_slow_units=1000000000",
                "-rss_limit_mb=0", "-detect_leaks=0", "-handle_segv=0", "-handle_bus=0",
                "-handle_abrt=0", "-handle_ill=0", "-handle_fpe=0", "-handle_int=0",
                "-handle_term=0");
}

static void call_libfuzzer(Command *command, const Engine *engine, const char *seed) {
    Arena *arena = command->arena;
    COMMAND_ADD(command, engine->fuzz_target, arena_printf(arena, "-seed=%s", seed),
                arena_printf(arena, "-max_len=%d", LONGEST_INPUT),
                arena_printf(arena, "-artifact_prefix=%s/", engine->work), "-print_funcs=0",
                "-entropic=0"); // its bookkeeping took a sixth of the time
    command_quieten_libfuzzer(command);
    COMMAND_ADD(command, engine->corpus, search_join(arena, engine->work, STORE_SEEDS));
}

static void call_afl(Command *command, const Engine *engine, int instance, int instances,
                     const char *seed) {
    // The target keeps its own time, and must wait while the worker reduces a case.
    static const char DAY_IN_MILLISECONDS[] = "86400000";
    Arena *arena = command->arena;
    COMMAND_SET(command, arena_printf(arena, "AFL_CUSTOM_MUTATOR_LIBRARY=%s", engine->afl_mutator),
                "AFL_CUSTOM_MUTATOR_ONLY=1", "AFL_DISABLE_TRIM=1", "AFL_FAST_CAL=1", "AFL_NO_UI=1",
                "AFL_NO_AFFINITY=1", "AFL_SKIP_CPUFREQ=1", "AFL_AUTORESUME=1",
                "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1", "AFL_FORKSRV_INIT_TMOUT=60000");
    // In minutes, and the least that it takes. With its own 30, a short campaign shares nothing.
    COMMAND_SET(command, "AFL_SYNC_TIME=1");
    COMMAND_ADD(command, "afl-fuzz", "-i", search_join(arena, engine->work, STORE_SEEDS), "-o",
                search_join(arena, engine->work, STORE_AFL),
                instance == 0 && instances > 1 ? "-M" : "-S",
                arena_printf(arena, "worker%d", instance), "-s", seed, "-t", DAY_IN_MILLISECONDS,
                "--", engine->fuzz_target);
    command->orphan_signal = SIGTERM;
}

Command engine_command(Arena *arena, const Engine *engine, int instance, int instances,
                       uint64_t seed) {
    Command command = {arena, .own_group = true};
    // To libFuzzer, 0 means the time of day.
    const char *number = arena_printf(arena, "%u", (unsigned)(seed % INT32_MAX) + 1);
    if (engine->kind == ENGINE_AFL)
        call_afl(&command, engine, instance, instances, number);
    else
        call_libfuzzer(&command, engine, number);
    return command;
}
