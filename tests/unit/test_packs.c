// Packs, layers and steering, on a backend that has them and counts its compiles.
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "corpus/case/printer.h"
#include "harness/campaign/campaign.h"
#include "harness/exec/companions.h"
#include "harness/exec/observe.h"
#include "harness/exec/pack.h"
#include "harness/support/process.h"
#include "harness/triage/reduction.h"
#include "tests/support/cases.h"
#include "tests/support/generating.h"
#include "tests/support/testing.h"

enum { PACK_SIZE = 16, ROW = 32 };

// What it does to a program that holds the operator. OP_SIZE stands for none.
typedef struct {
    _Atomic int compiles;
    OpId fails_pack, crashes, unsupported, wrong, wrong_in_packs;
    const char *first_bad_layer; // NULL for the backend itself
    bool spares_all_but_last;    // of a pack
    int crashes_from;            // packs of this many cases or more, unless it is 0
} Habits;

static int last_slot;
static Habits *habits; // shared with the child processes
static const char *const LAYERS[] = {LAYER_PYTORCH, "front", "packer", NULL};

static bool holds(const Job *job, OpId op) {
    Traits traits = traits_present(job->arena, job->subject);
    return traits.ops[op];
}

static bool reaches_bad_layer(const Job *job) {
    const char *bad = habits->first_bad_layer;
    return !job->layer ||
           (bad && (strcmp(bad, LAYER_PYTORCH) == 0 || strcmp(bad, job->layer) == 0));
}

static void *packer_open(const BackendConfig *config, Diagnostic *diagnostic) {
    (void)config, (void)diagnostic;
    return calloc(1, 1);
}

static const char *const *packer_layers(void *session) {
    (void)session;
    return LAYERS;
}

static int packer_size(void *session) {
    (void)session;
    return PACK_SIZE;
}

static bool screen(Job *job) {
    job->enter(job, "trace");
    if (job->attach)
        job->attach(job, "module.txt", "the IR");
    if (reaches_bad_layer(job) && holds(job, habits->crashes))
        raise(SIGSEGV);
    return !holds(job, habits->unsupported) || job_fail(job, VERDICT_UNSUPPORTED, "not that");
}

static bool packer_compile_pack(void *session, Job *pack, Job *jobs, int count) {
    (void)session;
    habits->compiles += !jobs->layer;
    last_slot = count - 1;
    bool is_bad = false;
    for (Job *job = jobs; job < jobs + count; job++)
        is_bad |= screen(job) && reaches_bad_layer(job) && holds(job, habits->fails_pack);
    pack->enter(pack, "compile");
    if (habits->crashes_from && count >= habits->crashes_from)
        raise(SIGSEGV);
    return !is_bad || job_fail(pack, VERDICT_ERROR, "bad module");
}

static bool packer_compile(void *session, Job *job) {
    return packer_compile_pack(session, job, job, 1) && job->verdict == VERDICT_PASS;
}

static bool packer_run(void *session, Job *job, int run, RunResult *result) {
    (void)session;
    Expectation expectation;
    if (!reference_expect(job->arena, job->subject, &expectation, &(Diagnostic){0}))
        return false;
    *result = expectation_result(job->arena, job->subject, &expectation.runs[run]);
    bool is_exposed = job->pack && (!habits->spares_all_but_last || job->slot == last_slot);
    if (reaches_bad_layer(job) &&
        (holds(job, habits->wrong) || (is_exposed && holds(job, habits->wrong_in_packs))))
        result->output_count = 0;
    return true;
}

static const Backend PACKER = {.name = "packer",
                               .slow = true,
                               .open = packer_open,
                               .layers = packer_layers,
                               .compile = packer_compile,
                               .run = packer_run,
                               .close = free,
                               .pack_size = packer_size,
                               .compile_pack = packer_compile_pack};

static Target target_with(Habits chosen) {
    OpId *ops[] = {&chosen.fails_pack, &chosen.crashes, &chosen.unsupported, &chosen.wrong,
                   &chosen.wrong_in_packs};
    for (int i = 0; i < COUNT_OF(ops); i++)
        *ops[i] = *ops[i] ? *ops[i] : OP_SIZE;
    memcpy(habits, &chosen, sizeof chosen);
    return (Target){&PACKER, .label = "packer", 60, PACK_SIZE};
}

static CheckedCase checked_case_of(Arena *arena, const char *method) {
    CheckedCase checked = {test_case(
        arena,
        arena_printf(arena,
                     "{`edgewise`: 1, `inputs`: [`x: float32[2]`], `program`: [`return "
                     "x.%s()`], `runs`: [{`inputs`: {`x`: {`shape`: [2], `data`: [1, 2]}}}]}",
                     method))};
    checked.expectation = test_expect(arena, &checked.subject);
    return checked;
}

// Judges a row of harmless cases with one `odd` among them; returns its verdict.
static Verdict judge_row(Arena *arena, const Target *target, const char *odd, int place) {
    CheckedCase *checked_cases = ARENA_ARRAY(arena, CheckedCase, ROW);
    for (int at = 0; at < ROW; at++)
        checked_cases[at] = checked_case_of(arena, at == place ? odd : "abs");
    Sandbox sandbox = {target};
    Pack pack = pack_make(&sandbox, arena, checked_cases, ROW);
    Diagnostic diagnostic;
    for (int at = 0; at < ROW; at++) {
        assert_ok(pack_judge(&pack, at, &diagnostic), &diagnostic);
        assert_true(at == place || pack.executions[at].outcome.verdict == VERDICT_PASS);
    }
    sandbox_stop(&sandbox);
    return pack.executions[place].outcome.verdict;
}

static void a_bad_case_is_picked_out_of_its_pack(void **state) {
    for (int place = 0; place < ROW; place += 3) {
        Target target = target_with((Habits){.fails_pack = OP_NEG});
        assert_int_equal(judge_row(*state, &target, "neg", place), VERDICT_ERROR);
        assert_in_range(habits->compiles, 3, 11);
        target = target_with((Habits){.crashes = OP_NEG});
        assert_int_equal(judge_row(*state, &target, "neg", place), VERDICT_CRASH);
        assert_in_range(habits->compiles, 3, 6);
    }
}

static void what_does_not_fail_the_pack_costs_no_compile(void **state) {
    Target target = target_with((Habits){.unsupported = OP_NEG, .wrong = OP_EXP});
    assert_int_equal(judge_row(*state, &target, "neg", 5), VERDICT_UNSUPPORTED);
    assert_int_equal(judge_row(*state, &target, "exp", 20), VERDICT_WRONG_SHAPE);
    assert_int_equal(habits->compiles, 2 * ROW / PACK_SIZE);
}

static Case case_with_cumsum(Arena *arena, int *index) {
    for (;; ++*index) {
        Case subject = test_generate(arena, &(GeneratorOptions){0}, 1, *index).subject;
        if (traits_present(arena, &subject).ops[OP_CUMSUM])
            return subject;
    }
}

static const char *reduced_text(Arena *arena, const Case *subject, int pack_size, int *compiles) {
    Target target = target_with((Habits){.wrong = OP_CUMSUM});
    target.pack_size = pack_size;
    Sandbox sandbox = {&target};
    Failure failure = {*subject, {VERDICT_WRONG_SHAPE}};
    assert_true(sandbox_start(&sandbox, &(Diagnostic){0}));
    reduction_run(arena, &(Reduction){&sandbox, NULL, INFINITY}, &failure);
    sandbox_stop(&sandbox);
    assert_true(failure.finished);
    *compiles += habits->compiles;
    return program_print(arena, &failure.subject.program).program.lines[0];
}

static void reducing_in_packs_gives_the_same_in_fewer_compiles(void **state) {
    int alone = 0, packed = 0;
    for (int index = 0, tried = 0; tried < 8; tried++, index++) {
        Case subject = case_with_cumsum(*state, &index);
        const char *one_by_one = reduced_text(*state, &subject, 1, &alone);
        assert_string_equal(one_by_one, reduced_text(*state, &subject, PACK_SIZE, &packed));
    }
    assert_true(packed < alone * 3 / 4);
}

typedef struct {
    Tally tally;
    int finding_count;
    Finding finding;
    Case subject;
} Night;

static Night run_night(void **state, Target target, const char *name, bool steers) {
    Plan plan = {{1, &target}, .cases = 400, .shard_count = 1, .jobs = 1, .steers = steers};
    Night night = {0};
    Folder folder;

    Diagnostic diagnostic;
    assert_ok(
        folder_open(&folder, test_path(state, name), &diagnostic) &&
            campaign_run(*state, &plan, &folder, &night.tally, &diagnostic) &&
            (folder.catalog.count == 0 ||
             folder_load_finding(*state, &folder, folder.catalog.entries[0].finding.signature.id,
                                 &night.subject, &night.finding, &diagnostic)),
        &diagnostic);
    night.finding_count = folder.catalog.count;
    folder_close(&folder);
    assert_int_equal(night.tally.checkpoint.cases, plan.cases);

    return night;
}

static Companions replayed_pack_finding(void **state, Habits chosen) {
    Target target = target_with(chosen);
    Night night = run_night(state, target, "a", false);
    assert_int_equal(night.finding_count, 1);
    assert_contains(night.finding.signature.text, "[pack] wrong-shape: cat");
    Companions companions;
    CheckedCase checked = {night.subject};
    Sandbox sandbox = {&target};
    Outcome outcome;
    Diagnostic diagnostic;
    assert_ok(companions_read(*state, &night.subject, &companions, &diagnostic) &&
                  reference_expect(*state, &checked.subject, &checked.expectation, &diagnostic) &&
                  observe_case(&sandbox, *state, &checked, &outcome, &diagnostic),
              &diagnostic);
    sandbox_stop(&sandbox);
    assert_int_equal(companions.count, 1);
    assert_int_equal(outcome.verdict, VERDICT_WRONG_SHAPE);
    return companions;
}

static void a_failure_that_needs_its_pack_is_kept_with_it(void **state) {
    replayed_pack_finding(state, (Habits){.wrong_in_packs = OP_CAT});
}

static void a_failure_that_needs_its_place_in_the_pack_keeps_it(void **state) {
    Habits chosen = {.wrong_in_packs = OP_CAT, .spares_all_but_last = true};
    assert_int_equal(replayed_pack_finding(state, chosen).place, 1);
}

static void a_crash_that_no_case_shows_alone_is_kept_with_its_pack(void **state) {
    Night night = run_night(state, target_with((Habits){.crashes_from = 3}), "a", false);
    assert_int_equal(night.finding_count, 1);
    assert_contains(night.finding.signature.text, "[pack] crash in compile: killed by SIGSEGV");
    assert_true(night.tally.verdicts[VERDICT_CRASH] > 0);
    Companions companions;
    assert_true(companions_read(*state, &night.subject, &companions, &(Diagnostic){0}));
    assert_int_equal(companions.count, 2);
}

static void a_finding_names_its_layer_and_keeps_texts(void **state) {
    Habits chosen = {.crashes = OP_TRIL, .first_bad_layer = "front"};
    Night night = run_night(state, target_with(chosen), "a", false);
    assert_int_equal(night.finding_count, 1);
    assert_contains(night.finding.signature.text, "[front] crash in trace: killed by SIGSEGV");
    assert_contains(night.subject.attachments[0].json, "\"module.txt\": \"the IR\"");
}

static void what_fails_in_pytorch_itself_is_no_finding(void **state) {
    Habits chosen = {.wrong = OP_TRIL, .first_bad_layer = LAYER_PYTORCH};
    Night night = run_night(state, target_with(chosen), "a", false);
    assert_int_equal(night.finding_count, 0);
    assert_true(night.tally.verdicts[VERDICT_INCONCLUSIVE] > 0);
}

static void steering_stops_spending_on_what_is_wasted(void **state) {
    Habits chosen = {.unsupported = OP_SETITEM, .fails_pack = OP_CAT};
    Night blind = run_night(state, target_with(chosen), "blind", false);
    Night steered = run_night(state, target_with(chosen), "steered", true);
    assert_true(3 * steered.tally.verdicts[VERDICT_UNSUPPORTED] <
                blind.tally.verdicts[VERDICT_UNSUPPORTED]);
    assert_true(steered.tally.verdicts[VERDICT_PASS] > 340);
    assert_int_equal(steered.finding_count, 1);
}

static void a_case_with_untried_features_is_worth_more(void **state) {
    FeatureStats *feature_stats = ARENA_NEW(*state, FeatureStats);
    CheckedCase often = checked_case_of(*state, "abs"), never = checked_case_of(*state, "neg");
    Features tried = steering_features(*state, &often.subject);
    Features untried = steering_features(*state, &never.subject);
    assert_true(steering_novelty(feature_stats, &tried) ==
                steering_novelty(feature_stats, &untried));
    for (int times = 0; times < 5; times++)
        steering_note_passed(feature_stats, &tried);
    assert_true(steering_novelty(feature_stats, &untried) >
                3 * steering_novelty(feature_stats, &tried));
}

int main(void) {
    habits = process_share(sizeof *habits);
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_bad_case_is_picked_out_of_its_pack),
        ARENA_TEST(what_does_not_fail_the_pack_costs_no_compile),
        ARENA_TEST(reducing_in_packs_gives_the_same_in_fewer_compiles),
        ARENA_TEST(a_failure_that_needs_its_pack_is_kept_with_it),
        ARENA_TEST(a_failure_that_needs_its_place_in_the_pack_keeps_it),
        ARENA_TEST(a_crash_that_no_case_shows_alone_is_kept_with_its_pack),
        ARENA_TEST(a_finding_names_its_layer_and_keeps_texts),
        ARENA_TEST(what_fails_in_pytorch_itself_is_no_finding),
        ARENA_TEST(steering_stops_spending_on_what_is_wasted),
        ARENA_TEST(a_case_with_untried_features_is_worth_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
