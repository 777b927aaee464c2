// The byte-level target for replies. A result that is accepted goes on to the comparison, as it
// does in a campaign.
#include <string.h>

#include "backends/external/messages.h"
#include "corpus/case/case_file.h"
#include "harness/engines/parsers.h"
#include "harness/exec/wire.h"
#include "oracles/compare.h"

// What every reply is taken to answer.
typedef struct {
    Case subject;
    Expectation expectation;
} Question;

static Question make_question(Arena *arena) {
    static const char CASE[] =
        "{\"edgewise\": 1, \"inputs\": [\"x: float32[2]\"], \"program\": [\"return x.exp()\"], "
        "\"runs\": [{\"inputs\": {\"x\": {\"shape\": [2], \"data\": [1, 2]}}}]}";
    Question question;
    Diagnostic diagnostic;
    if (!case_decode(arena, CASE, strlen(CASE), &question.subject, &diagnostic) ||
        !reference_expect(arena, &question.subject, &question.expectation, &diagnostic))
        bug("%s", diagnostic.message);
    return question;
}

static void compare(Arena *arena, const Question *question, const RunResult *result) {
    Difference difference =
        compare_result(arena, &question->subject, &question->expectation, 0, result);
    if (difference.verdict != VERDICT_PASS && !difference.message)
        bug("a result was refused without a reason");
}

static bool try_child(Arena *arena, const char *bytes, size_t length) {
    Reply reply;
    if (!wire_read_replies(arena, bytes, length, &reply, 1))
        return false;
    Text again = wire_write_replies(arena, &reply, 1);
    if (again.length > sizeof(WireHeader) + length)
        bug("a reply has grown on being read");
    Question question = make_question(arena);
    for (int run = 0; reply.input_count == 1 && run < reply.result_count; run++)
        compare(arena, &question, &reply.results[run]);
    return true;
}

static bool take_result(Arena *arena, const Message *message) {
    Question question = make_question(arena);
    Job job = {arena, &question.subject};
    RunResult result = {0};
    bool accepted = reply_read_result(message, &job, &result);
    if (accepted)
        compare(arena, &question, &result);
    else if (job.verdict == VERDICT_PASS)
        bug("a result was refused without a verdict");
    return accepted;
}

static bool try_worker(Arena *arena, const char *bytes, size_t length) {
    // No process has this id. With 0, a wait for the worker would be a wait for any child.
    Worker worker = {INT32_MAX, fmemopen(arena_copy(arena, bytes, length), length, "r"), -1};
    bool accepted = false;
    Message message;
    Diagnostic diagnostic;
    while (worker.channel && worker_receive(&worker, arena, &message, &diagnostic) == RECEIVED) {
        accepted |= message_is(&message, "result") && take_result(arena, &message);
        json_close(&message.header);
    }
    if (worker.channel)
        fclose(worker.channel);
    return accepted;
}

bool parsers_try_replies(const void *bytes, size_t length) {
    if (length < 2)
        return false;
    const char *kind = bytes, *body = kind + 1;
    Arena arena = {0};
    bool accepted = *kind == REPLY_OF_CHILD ? try_child(&arena, body, length - 1)
                    : *kind == REPLY_OF_WORKER
                        ? try_worker(&arena, body, length - 1)
                        : wire_read_greeting(&arena, body, length - 1, &(Greeting){0});
    arena_free(&arena);
    return accepted;
}

static void add_tensors(Text *header, Text *payload, const Tensor *tensors, int count) {
    for (int i = 0; i < count; i++) {
        text_printf(header, "%s{\"dtype\": \"%s\", \"shape\": %s}", i ? ", " : "",
                    dtype_name(tensors[i].dtype), shape_text(header->arena, &tensors[i].shape));
        text_add_bytes(payload, tensors[i].data, tensor_bytes(&tensors[i]));
    }
}

static void add_worker_messages(Text *seed, const RunResult *result, int input_count) {
    Text payload = {seed->arena};
    text_add(seed, "{\"type\": \"phase\", \"name\": \"run\", \"slot\": 0, \"bytes\": 0}\n"
                   "{\"type\": \"result\", \"outputs\": [");
    add_tensors(seed, &payload, result->outputs, result->output_count);
    text_add(seed, "], \"inputs\": [");
    add_tensors(seed, &payload, result->inputs_after, input_count);
    text_printf(seed, "], \"bytes\": %zu}\n", payload.length);
    text_add_bytes(seed, text_string(&payload), payload.length);
}

Text parsers_reply_seed(Arena *arena, ReplyKind kind, const RunResult *result, int input_count) {
    Text seed = {arena};
    text_add_char(&seed, (char)kind);
    if (kind == REPLY_OF_WORKER) {
        add_worker_messages(&seed, result, input_count);
        return seed;
    }
    Reply reply = {VERDICT_PASS, "run", NULL, input_count, 1, &(RunResult){0}};
    reply.results[0] = *result;
    Greeting greeting = {NULL, "mine 1.0", {2, (const char *[]){"eager", "mine"}}, 1};
    Text message = kind == REPLY_OF_CHILD ? wire_write_replies(arena, &reply, 1)
                                          : wire_write_greeting(arena, &greeting);
    text_add_bytes(&seed, message.bytes + sizeof(WireHeader), message.length - sizeof(WireHeader));
    return seed;
}
