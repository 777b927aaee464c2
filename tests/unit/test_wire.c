// The messages to and from a backend's child process.
#include "corpus/case/aliases.h"
#include "generators/random.h"
#include "harness/exec/wire.h"
#include "tests/support/cases.h"
#include "tests/support/testing.h"

static void assert_arrives_whole(Arena *arena, const Case *sent) {
    Text message = wire_write_request(arena, &(Request){.count = 1, sent});
    Request request;
    Diagnostic diagnostic;
    assert_ok(wire_read_request(arena, message.bytes + sizeof(WireHeader),
                                message.length - sizeof(WireHeader), &request, &diagnostic),
              &diagnostic);
    Case got = request.subjects[0];
    assert_true(program_equal(&sent->program, &got.program));
    assert_int_equal(got.run_count, sent->run_count);
    for (int i = 0; i < sent->program.input_count; i++) {
        const Input *input = &sent->program.inputs[i];
        assert_int_equal(got.program.inputs[i].constant, input->constant);
        assert_int_equal(got.program.inputs[i].layout != NULL, input->layout != NULL);
        if (input->layout)
            assert_memory_equal(got.program.inputs[i].layout, input->layout, sizeof(Layout));
        for (int run = 0; run < sent->run_count; run++) {
            assert_true(tensor_identical(&got.runs[run].inputs[i], &sent->runs[run].inputs[i]));
            assert_null(got.runs[run].outputs);
            assert_true(runs_alias_alike(&sent->program, &got.runs[run], &sent->runs[run]));
        }
    }
}

static void stored_cases_arrive_whole_but_without_their_answers(void **state) {
    Lines paths = test_case_paths(*state, "corpus/language");
    for (int i = 0; i < paths.count; i++) {
        Case subject = test_case_load(*state, paths.lines[i]);
        assert_arrives_whole(*state, &subject);
    }
}

static void layouts_and_constants_arrive(void **state) {
    Case subject = test_case(
        *state, "{`edgewise`: 1, `inputs`: [`x: int8[2, 1]`, `k: bool[]`], `constants`: [`k`],"
                " `layouts`: {`x`: {`order`: [1, 0], `steps`: [2, 1], `offset`: 3}},"
                " `program`: [`return x * k`], `runs`: [{`inputs`: {"
                "`x`: {`shape`: [2, 1], `data`: [1, 2]}, `k`: {`shape`: [], `data`: [true]}}}]}");
    assert_arrives_whole(*state, &subject);
}

static Text sample_reply(Arena *arena) {
    Tensor tensor = tensor_new(arena, DTYPE_FLOAT32, &(Shape){2, {2, 3}});
    RunResult results[] = {{1, &tensor, &tensor}, {1, &tensor, &tensor}};
    Text message =
        wire_write_replies(arena, &(Reply){VERDICT_ERROR, "run", "no", 1, 2, results}, 1);
    Text body = {arena};
    text_add_bytes(&body, message.bytes + sizeof(WireHeader), message.length - sizeof(WireHeader));
    return body;
}

static void only_the_whole_reply_is_accepted(void **state) {
    Text body = sample_reply(*state);
    Reply reply;
    for (size_t length = 0; length <= body.length + 1; length++)
        assert_int_equal(wire_read_replies(*state, body.bytes, length, &reply, 1),
                         length == body.length);
}

static void a_damaged_reply_is_refused_or_still_sound(void **state) {
    Random random = random_seeded(1, 0);
    Text body = sample_reply(*state);
    int refused = 0;
    for (int i = 0; i < 3000; i++) {
        unsigned char *damaged = arena_copy(*state, body.bytes, body.length);
        damaged[random_below(&random, (int)body.length)] = (unsigned char)random_next(&random);
        Reply reply;
        if (!wire_read_replies(*state, damaged, body.length, &reply, 1) || reply.input_count != 1) {
            refused++;
            continue;
        }
        assert_in_range(reply.verdict, 0, VERDICT_COUNT - 1);
        for (int run = 0; run < reply.result_count; run++)
            assert_in_range(tensor_bytes(reply.results[run].inputs_after), 0, body.length);
    }
    assert_true(refused > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(stored_cases_arrive_whole_but_without_their_answers),
        ARENA_TEST(layouts_and_constants_arrive),
        ARENA_TEST(only_the_whole_reply_is_accepted),
        ARENA_TEST(a_damaged_reply_is_refused_or_still_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
