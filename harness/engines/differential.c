#include "harness/engines/differential.h"

#include "corpus/case/aliases.h"
#include "corpus/case/case_file.h"
#include "oracles/compare.h"

// Beyond what the generator makes. A size with a digit more would only use up the time.
enum { MOST_ELEMENTS = 1 << 17 };

static bool has_right_answers(Arena *arena, const CheckedCase *checked) {
    if (expectation_inconclusive(&checked->subject, &checked->expectation))
        return false;
    for (int run = 0; run < checked->subject.run_count; run++)
        if (compare_stored(arena, &checked->subject, &checked->expectation, run).verdict !=
            VERDICT_PASS)
            return false;
    return true;
}

static bool keeps_to(const GeneratorOptions *options, const Program *program,
                     const Survey *survey) {
    for (int i = 0; i < program->input_count; i++)
        if (options->skip_dtype[program->inputs[i].dtype])
            return false;
    for (int i = 0; i < survey->use_count; i++)
        if (options->skip_op[survey->uses[i].op] || options->skip_dtype[survey->uses[i].dtype])
            return false;
    return options->profile != PROFILE_STATIC || !(survey->edges >> EDGE_DYNAMIC & 1);
}

bool differential_read(Arena *arena, const void *bytes, size_t length,
                       const GeneratorOptions *options, CheckedCase *checked, Survey *survey) {
    Diagnostic unused;
    if (!case_decode(arena, bytes, length, &checked->subject, &unused) ||
        !reference_expect_within(arena, &checked->subject, MOST_ELEMENTS, &checked->expectation,
                                 &unused) ||
        !has_right_answers(arena, checked))
        return false;
    *survey = survey_case(arena, &checked->subject);
    return keeps_to(options, &checked->subject.program, survey);
}

typedef struct {
    const Contestant *contestant;
    const char *phase;
} Host;

static void enter(Job *job, const char *phase) {
    Host *host = job->host;
    host->phase = phase;
    host->contestant->announce(phase);
}

// Compiles and judges the runs from `*next` on that alias alike. The compiler does not see what is
// expected of it.
static Outcome judge_next_runs(Arena *arena, const Contestant *contestant,
                               const CheckedCase *checked, int *next) {
    const Backend *backend = contestant->backend;
    const Case *subject = &checked->subject;
    Case bare = aliases_inlined(arena, subject, *next);
    Host host = {contestant};
    Job job = {arena, &bare, enter, &host};
    enter(&job, "compile");
    bool going = backend->compile(contestant->session, &job);
    for (int run = 0; going && run < bare.run_count; run++, ++*next) {
        RunResult result = {0};
        enter(&job, PHASE_RUN);
        if (!(going = backend->run(contestant->session, &job, run, &result)))
            break;
        result = aliases_restored(arena, &subject->program, &subject->runs[*next], &result);
        Difference difference =
            compare_result(arena, subject, &checked->expectation, *next, &result);
        if (difference.verdict != VERDICT_PASS)
            return (Outcome){difference.verdict, .message = difference.message};
    }
    if (going)
        return (Outcome){VERDICT_PASS};
    if (job.verdict == VERDICT_PASS)
        job_fail(&job, VERDICT_INTERNAL, "the backend failed without saying why");
    return (Outcome){job.verdict, host.phase, job.message};
}

Outcome differential_judge(Arena *arena, const Contestant *contestant, const CheckedCase *checked) {
    for (int next = 0; next < checked->subject.run_count;) {
        Outcome outcome = judge_next_runs(arena, contestant, checked, &next);
        if (outcome.verdict != VERDICT_PASS)
            return outcome;
    }
    const char *vague = expectation_vague(arena, &checked->subject, &checked->expectation);
    return (Outcome){vague ? VERDICT_INCONCLUSIVE : VERDICT_PASS, .message = vague};
}
