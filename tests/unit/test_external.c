// The C side of the worker protocol, against shell scripts that play the worker.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "backends/external/outside.h"
#include "backends/external/torch_source.h"
#include "backends/external/worker.h"
#include "tests/support/cases.h"
#include "tests/support/testing.h"

#define SAY(fields) "echo '{\"bytes\": 0, " fields "}' >&3\n"
#define READY                                                                                      \
    SAY("\"type\": \"ready\", \"protocol\": 1, \"version\": \"fake 1\", \"source\": \"torch\"")
#define HEAR "read -r request <&3\n"
#define COMPILED READY HEAR SAY("\"type\": \"compiled\"") HEAR
#define RESULT(bytes, output, payload)                                                             \
    "printf '{\"type\": \"result\", \"bytes\": " bytes ", \"inputs\": [], \"outputs\": [" output   \
    "]}\\n" payload "' >&3\n"
#define TWO_OF(dtype) "{\"dtype\": \"" dtype "\", \"shape\": [2]}"

static const Backend *const BACKEND = &TORCH_EAGER_BACKEND;

static const char *write_script(void **state, const char *name, const char *body) {
    const char *script = arena_printf(*state, "#!/bin/sh\n%s", body);
    const char *path = test_write(state, name, script, strlen(script));
    assert_int_equal(chmod(path, 0700), 0);
    return path;
}

static void *open_fake(void **state, const char *body, Diagnostic *diagnostic) {
    BackendOption python = {"python", write_script(state, "python", body)};
    return BACKEND->open(&(BackendConfig){1, &python}, diagnostic);
}

static void note_phase(Job *job, const char *phase) {
    text_printf(job->host, "%s ", phase);
}

static Job run_job(Arena *arena, void *session, RunResult *result) {
    Case subject =
        test_case(arena, "{`edgewise`: 1, `inputs`: [], `program`: [`return torch.ones(2)`], "
                         "`runs`: [{`inputs`: {}}]}");
    Job job = {arena, arena_copy(arena, &subject, sizeof subject), note_phase,
               arena_copy(arena, &(Text){arena}, sizeof(Text))};
    if (BACKEND->compile(session, &job))
        BACKEND->run(session, &job, 0, result);
    return job;
}

static void phases_and_bytes_come_through_whatever_is_printed(void **state) {
    Diagnostic diagnostic;
    void *session = open_fake(state,
                              "echo noise\n" COMPILED SAY("\"type\": \"phase\", \"name\": \"run\"")
                                  RESULT("2", TWO_OF("bool"), "\\001\\002"),
                              &diagnostic);
    assert_ok(session, &diagnostic);
    assert_string_equal(BACKEND->version(session), "fake 1");
    RunResult result = {0};
    Job job = run_job(*state, session, &result);
    assert_int_equal(job.verdict, VERDICT_PASS);
    assert_string_equal(text_string(job.host), "emit compile run ");
    assert_true(result.outputs && memcmp(result.outputs[0].data, "\1\2", 2) == 0);
    BACKEND->close(session);
}

static void a_fallback_is_no_pass_and_keeps_its_result(void **state) {
    Diagnostic diagnostic;
    void *session = open_fake(state,
                              COMPILED SAY("\"type\": \"fallback\", \"message\": \"eager\"")
                                  RESULT("2", TWO_OF("int8"), "ab"),
                              &diagnostic);
    assert_ok(session, &diagnostic);
    RunResult result = {0};
    Job job = run_job(*state, session, &result);
    assert_int_equal(job.verdict, VERDICT_UNSUPPORTED);
    assert_string_equal(job.message, "eager");
    assert_true(result.outputs && memcmp(result.outputs[0].data, "ab", 2) == 0);
    BACKEND->close(session);
}

static void a_long_payload_arrives_whole(void **state) {
    enum { LENGTH = 3 << 20 };
    Text sent = {*state};
    text_printf(&sent, "{\"type\": \"text\", \"bytes\": %d}\n", LENGTH);
    for (int i = 0; i < LENGTH; i++)
        text_add_char(&sent, (char)(i % 251));
    Worker worker = {INT32_MAX, fmemopen(sent.bytes, sent.length, "r"), -1};
    Message message;
    Diagnostic diagnostic;
    assert_int_equal(worker_receive(&worker, *state, &message, &diagnostic), RECEIVED);
    assert_memory_equal(message.payload, sent.bytes + sent.length - LENGTH, LENGTH);
    json_close(&message.header);
    fclose(worker.channel);
}

static void each_failure_gets_its_verdict(void **state) {
    static const struct {
        const char *script;
        Verdict verdict;
        const char *message;
    } FAILURES[] = {
        {COMPILED "echo last words >&2; kill -KILL $$", VERDICT_CRASH,
         "SIGKILL (Killed)\nlast words"},
        {READY HEAR "exit 3", VERDICT_CRASH, "exited with status 3"},
        {COMPILED RESULT("2", TWO_OF("bool"), "\\001"), VERDICT_CRASH, "exited"},
        {COMPILED SAY("\"type\": \"failure\", \"verdict\": \"error\", \"message\": \"no\""),
         VERDICT_ERROR, "no"},
        {COMPILED SAY("\"type\": \"failure\", \"verdict\": \"pass\""), VERDICT_INTERNAL,
         "protocol"},
        {COMPILED "echo junk >&3", VERDICT_INTERNAL, "protocol"},
        {COMPILED RESULT("2", TWO_OF("int16"), "ab"), VERDICT_INTERNAL, "malformed"},
        {COMPILED RESULT("3", TWO_OF("int8"), "abc"), VERDICT_INTERNAL, "malformed"},
        {COMPILED RESULT("4", TWO_OF("uint16"), "abcd"), VERDICT_WRONG_DTYPE, "uint16"},
    };
    for (int i = 0; i < COUNT_OF(FAILURES); i++) {
        Diagnostic diagnostic;
        void *session = open_fake(state, FAILURES[i].script, &diagnostic);
        assert_ok(session, &diagnostic);
        Job job = run_job(*state, session, &(RunResult){0});
        assert_string_equal(verdict_name(job.verdict), verdict_name(FAILURES[i].verdict));
        assert_contains(job.message, FAILURES[i].message);
        BACKEND->close(session);
    }
}

static void a_worker_that_cannot_start_gives_cause_and_cure(void **state) {
    Diagnostic diagnostic;
    assert_null(open_fake(state, "echo 'no such library' >&2; exit 1", &diagnostic));
    assert_contains(diagnostic.message, "no such library");
    assert_contains(diagnostic.message, "edgewise setup torch-eager");
    assert_null(open_fake(state, SAY("\"type\": \"ready\", \"protocol\": 2"), &diagnostic));
    assert_contains(diagnostic.message, "protocol 1");
    assert_null(
        open_fake(state, SAY("\"type\": \"refusal\", \"message\": \"no GPU\""), &diagnostic));
    assert_string_equal(diagnostic.message, "no GPU");
    BackendOption absent = {"python", test_path(state, "absent")};
    assert_false(BACKEND->available(&(BackendConfig){1, &absent}, &diagnostic));
    assert_contains(diagnostic.message, "absent: No such file");
}

// The fake python3 makes an environment of itself, whose pip fails while the file `fail` is there.
static void setup_is_complete_or_starts_again(void **state) {
    const char *folder = test_path(state, ""), *path = arena_printf(*state, "%s", getenv("PATH"));
    write_script(state, "python3",
                 "case $3 in\n"
                 "venv) mkdir -p \"$5/bin\" && cp \"$0\" \"$5/bin/python\" ;;\n"
                 "pip) ! test -e \"$XDG_CACHE_HOME/fail\" ;;\n"
                 "esac\n");
    setenv("XDG_CACHE_HOME", folder, 1);
    setenv("PATH", arena_printf(*state, "%s:%s", folder, path), 1);
    const BackendConfig config = {0};
    Diagnostic diagnostic;
    assert_false(BACKEND->available(&config, &diagnostic));
    assert_contains(diagnostic.message, "not installed; run `edgewise setup torch-eager`");

    const char *fail = test_write(state, "fail", "", 0);
    assert_false(BACKEND->setup(&diagnostic));
    assert_false(BACKEND->available(&config, &diagnostic));
    assert_contains(diagnostic.message, "did not finish");

    assert_int_equal(remove(fail), 0);
    assert_ok(BACKEND->setup(&diagnostic) && BACKEND->available(&config, &diagnostic), &diagnostic);
    test_write(state, "fail", "", 0);
    assert_ok(BACKEND->setup(&diagnostic), &diagnostic); // so pip did not run again
    setenv("PATH", path, 1);
}

static void source_holds_no_text_of_the_file(void **state) {
    Case subject = test_case(*state, "{`edgewise`: 1, `inputs`: [`exec: int8[quit]`], `program`: "
                                     "[`program = exec + 1 # comment`, `return program`], `runs`: "
                                     "[{`inputs`: {`exec`: {`shape`: [0], `data`: []}}}]}");
    assert_string_equal(torch_source(*state, &subject.program),
                        "import torch\nimport torch.nn.functional as F\n\n\n"
                        "def program(x0):\n    # x0: int8[n0]\n    t0 = x0 + 1\n    return t0\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(phases_and_bytes_come_through_whatever_is_printed),
        ARENA_TEST(a_fallback_is_no_pass_and_keeps_its_result),
        ARENA_TEST(a_long_payload_arrives_whole),
        ARENA_TEST(each_failure_gets_its_verdict),
        ARENA_TEST(a_worker_that_cannot_start_gives_cause_and_cure),
        ARENA_TEST(setup_is_complete_or_starts_again),
        ARENA_TEST(source_holds_no_text_of_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
