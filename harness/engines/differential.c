#include "harness/engines/differential.h"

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

// The compiler must not see what is expected of it.
static Case without_outputs(Arena *arena, const Case *subject) {
    Case bare = {subject->program, subject->run_count, ARENA_ARRAY(arena, Run, subject->run_count)};
    for (int run = 0; run < subject->run_count; run++)
        bare.runs[run].inputs = subject->runs[run].inputs;
    return bare;
}

Outcome differential_judge(Arena *arena, const Contestant *contestant, const CheckedCase *checked) {
    const Backend *backend = contestant->backend;
    Case bare = without_outputs(arena, &checked->subject);
    Host host = {contestant};
    Job job = {arena, &bare, enter, &host};
    enter(&job, "compile");
    bool going = backend->compile(contestant->session, &job);
    for (int run = 0; going && run < bare.run_count; run++) {
        RunResult result = {0};
        enter(&job, PHASE_RUN);
        if (!(going = backend->run(contestant->session, &job, run, &result)))
            break;
        Difference difference =
            compare_result(arena, &checked->subject, &checked->expectation, run, &result);
        if (difference.verdict != VERDICT_PASS)
            return (Outcome){difference.verdict, .message = difference.message};
    }
    if (going) {
        const char *vague = expectation_vague(arena, &checked->subject, &checked->expectation);
        return (Outcome){vague ? VERDICT_INCONCLUSIVE : VERDICT_PASS, .message = vague};
    }
    if (job.verdict == VERDICT_PASS)
        job_fail(&job, VERDICT_INTERNAL, "the backend failed without saying why");
    return (Outcome){job.verdict, host.phase, job.message};
}
