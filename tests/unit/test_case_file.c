// The case file: what is read like a clean file, what is refused, and that saving loses nothing.
#include <string.h>

#include "corpus/case/case_file.h"
#include "corpus/case/files.h"
#include "corpus/case/gzip.h"
#include "generators/random.h"
#include "tests/support/cases.h"
#include "tests/support/testing.h"

// In this file's JSON, ` stands for ".
#define HEAD "{`edgewise`: 1, `inputs`: [`x: float32[n]`], `program`: [`return x + 1`], "
#define X "`x`: {`shape`: [2], `data`: [1.0, `nan`]}"
#define RUNS "`runs`: [{`inputs`: {" X "}}]"
#define CLEAN HEAD RUNS "}"
#define WITH_FIELD(field) HEAD field ", " RUNS "}"
#define WITH_RUN(run) HEAD "`runs`: [" run "]}"
#define WITH_RESULT(field) WITH_RUN("{`inputs`: {" X "}, " field "}")
#define TENSOR(type, tensor)                                                                       \
    "{`edgewise`: 1, `inputs`: [`x: " type                                                         \
    "`], `program`: [`return x`], `runs`: [{`inputs`: {`x`: " tensor "}}]}"
#define DATA(dtype, shape, data) TENSOR(dtype shape, "{`shape`: " shape ", `data`: " data "}")
#define PAIR(fields, runs)                                                                         \
    "{`edgewise`: 1, `inputs`: [`x: int8[n]`, `y: int8[n]`, `k: int8[]`], `program`: [`return "    \
    "x`], " fields "`runs`: [" runs "]}"
#define PAIR_RUN(y, k)                                                                             \
    "{`inputs`: {`x`: {`shape`: [1], `data`: [1]}, `y`: " y ", `k`: {`shape`: [], `data`: " k "}}" \
    "}"
#define ONE "{`shape`: [1], `data`: [1]}"

static const char *quoted(Arena *arena, const char *json) {
    char *copy = arena_string(arena, json, strlen(json));
    for (char *at = copy; (at = strchr(at, '`'));)
        *at = '"';
    return copy;
}

static const char *reencoded(Arena *arena, const void *bytes, size_t length) {
    Case subject;
    Diagnostic diagnostic;
    assert_ok(case_decode(arena, bytes, length, &subject, &diagnostic), &diagnostic);
    return case_encode(arena, &subject);
}

static const char *canonical(Arena *arena, const char *json) {
    return reencoded(arena, quoted(arena, json), strlen(json));
}

static const char *refusal(Arena *arena, const void *bytes, size_t length) {
    Case subject;
    Diagnostic *diagnostic = ARENA_NEW(arena, Diagnostic);
    if (case_decode(arena, bytes, length, &subject, diagnostic))
        test_fail("was not refused: %.300s", (const char *)bytes);
    return diagnostic->message;
}

static void files_as_people_save_them_read_like_clean_ones(void **state) {
    static const char *const ALIKE[][2] = {
        {CLEAN, "\xef\xbb\xbf" CLEAN "\r\n"},
        {CLEAN, "{\r\n\t" RUNS
                ",\r\n`program`:[`return x + 1`],`inputs`:[`x: Torch.FLOAT32[n]`],`edgewise`:1.0}"},
        {CLEAN, WITH_FIELD("`note`: null")},
        {CLEAN, WITH_RESULT("`mutated`: {}")},
        {CLEAN, WITH_RUN("{`inputs`: {`x`: {`d\\u0061ta`: [1, NaN], `dtype`: `torch.Float32`, "
                         "`shape`: [2.0]}}}")},
        {DATA("float16", "[4]", "[`inf`, `-inf`, -0.0, 1.0]"),
         DATA("float16", "[4]", "[Infinity, -Infinity, -0, 1]")},
        {DATA("float32", "[2]", "[0.10000000149011612, `nan`]"),
         DATA("float32", "[2]", "[0.1, `NaN`]")},
        {DATA("float64", "[2]", "[1e19, 1e19]"),
         DATA("float64", "[2]", "[10000000000000000000, `10000000000000000000`]")},
        {DATA("int16", "[4]", "[1, 100, 0, 12]"), DATA("int16", "[4]", "[1.0, 1e2, -0.0, 120e-1]")},
        {DATA("int64", "[1]", "[9007199254740991]"), DATA("int64", "[1]", "[`9007199254740991`]")},
        {DATA("bool", "[3]", "[true, false, true]"), DATA("bool", "[3]", "[1, 0, 1.0]")},
        {DATA("int8", "[2, 2]", "[1, 2, 3, 4]"), DATA("int8", "[2, 2]", "[ [1, 2],\n[ 3,4 ] ]")},
        {DATA("int8", "[2, 0, 3]", "[]"), DATA("int8", "[2, 0, 3]", "[[], [ ]]")},
        {DATA("int8", "[]", "[7]"), DATA("int8", "[]", "7")},
        {DATA("bool", "[]", "[true]"), DATA("bool", "[]", "true")},
        {DATA("float32", "[]", "[`nan`]"), DATA("float32", "[]", "NaN")},
        {DATA("float32", "[]", "[`-inf`]"), DATA("float32", "[]", "`-inf`")},
    };
    for (int i = 0; i < COUNT_OF(ALIKE); i++)
        assert_string_equal(canonical(*state, ALIKE[i][0]), canonical(*state, ALIKE[i][1]));
}

static void what_is_ambiguous_is_refused_with_its_place(void **state) {
    static const char *const REFUSED[][2] = {
        {" \n", "the file is empty"},
        {CLEAN "\n x", "line 2, column 2: invalid JSON: expected no trailing text"},
        {CLEAN CLEAN, "trailing text"},
        {HEAD, "the file ends here"},
        {"{`\xc3\xa9`: [1,]}", "line 1, column 10: invalid JSON: expected a value, found ']'"},
        {"{'edgewise': 1}", "a key in double quotes"},
        {DATA("int8", "[1]", "[01]"), "found '01'"},
        {DATA("int8", "[2]", "[1 2]"), "expected ',' or ']'"},
        {WITH_FIELD("`note`: `a\\u0000b`"), "NUL"},
        {WITH_FIELD("`note`: `\\ud800`"), "surrogate"},
        {WITH_FIELD("`note`: `caf\xe9`"), "UTF-8"},
        {WITH_FIELD("`note`: `\xc0\x80`"), "UTF-8"},
        {WITH_FIELD("`note`: 3"), "note: must be a string"},
        {WITH_FIELD(RUNS), "duplicate key \"runs\""},
        {WITH_RUN("{`inputs`: {" X ", `\\u0078`: 1}}"), "runs[0].inputs: duplicate key \"x\""},
        {"[1]", "not a case file"},
        {"{`edgewise`: 2, `run`: 1}", "version 2 is newer"},
        {"{`edgewise`: `1`}", "edgewise: must be a format version"},
        {"{`edgewise`: 1, `inputs`: [], `runs`: []}", "\"program\" is missing"},
        {WITH_RUN(""), "runs: must be a list of at least one run"},
        {WITH_FIELD("`outputs`: []"), "belongs in a run"},
        {WITH_FIELD("`constant`: []"), "did you mean \"constants\""},
        {WITH_FIELD("`Layuots`: {}"), "did you mean \"layouts\""},
        {WITH_RESULT("`output`: []"), "runs[0]: unknown key \"output\""},
        {WITH_RESULT("`\\u001b[2J`: []"), "unknown key \"\\u001b[2J\""},
        {WITH_RESULT("`outputs`: null"), "runs[0].outputs: must be a list"},
        {WITH_RESULT("`outputs`: [" ONE "]"), "runs[0].outputs[0]: \"dtype\" is missing"},
        {WITH_RESULT("`mutated`: {`y`: " ONE "}"), "runs[0].mutated: \"y\" is not a declared"},
        {WITH_RUN("{`inputs`: {}}"), "the input \"x\" is missing"},
        {WITH_RUN("{`inputs`: {" X ", `y`: " ONE "}}"), "\"y\" is not a declared input"},
        {TENSOR("int8[1]", "{`shape`: [1], `data`: [1], `stride`: [1]}"), "unknown key \"stride\""},
        {TENSOR("int8[1]", "{`shape`: [1], `data`: [1], `dtype`: `uint8`}"),
         "declared dtype is int8"},
        {TENSOR("int8[1]", "{`shape`: [1], `data`: [1], `dtype`: `itn8`}"), "did you mean int8"},
        {TENSOR("int8[2]", ONE), "runs[0].inputs.x.shape[0]: is 1, but the declared size is 2"},
        {TENSOR("int8[]", ONE), "the declared rank is 0"},
        {TENSOR("int8[n]", "{`shape`: [-1], `data`: []}"), "must be at least 0"},
        {TENSOR("int8[n]", "{`shape`: [1, 1, 1, 1, 1, 1, 1, 1, 1], `data`: [1]}"),
         "the limit is 8"},
        {DATA("int8", "[3]", "[1, 2]"), "data: has 2 elements, but the shape [3] needs 3"},
        {DATA("int8", "[2, 2]", "[[1], [2, 3, 4]]"), "data[0]: has length 1"},
        {DATA("int8", "[2, 3]", "[[1, 2], [3, 4], [5, 6]]"), "data: has length 3"},
        {DATA("int8", "[2, 1]", "[[1], 2]"), "data[1]: is not a list"},
        {DATA("int8", "[2]", "[1, [2]]"), "data[1]: is a nested list"},
        {DATA("int8", "[1]", "1"), "data: is not a list"},
        {DATA("int8", "[1]", "[{}]"), "no objects"},
        {DATA("int8", "[2]", "[1, 1.5]"), "runs[0].inputs.x.data[1]: 1.5 is not an integer"},
        {DATA("int8", "[1]", "[1.00000000000000000001]"), "is not an integer"},
        {DATA("int8", "[1]", "[1e-999]"), "is not an integer"},
        {DATA("int8", "[1]", "[NaN]"), "is not an integer"},
        {DATA("int8", "[1]", "[300]"), "300 is out of range"},
        {DATA("int8", "[1]", "[true]"), "true is not a number"},
        {DATA("bool", "[1]", "[2]"), "2 is not true, false, 0 or 1"},
        {DATA("int64", "[1]", "[-9007199254740992]"), "2^53"},
        {DATA("int64", "[1]", "[`9223372036854775808`]"), "out of range"},
        {DATA("float16", "[1]", "[65520]"), "out of range"},
        {DATA("float64", "[1]", "[1e999]"), "out of range"},
        {DATA("float32", "[1]", "[null]"), "null is not a number"},
        {DATA("float32", "[1]", "[`1.5x`]"), "is not a number"},
        {DATA("float32", "[268435457]", "[]"), "1 GiB"},
        {DATA("int8", "[0, 4000000000, 4000000000]", "[]"), "too large"},
        {PAIR("", PAIR_RUN("{`shape`: [0], `data`: []}", "1")), "the dimension n is 1 in x"},
        {PAIR("`constants`: [`k`], ", PAIR_RUN(ONE, "1") ", " PAIR_RUN(ONE, "2")),
         "runs[1].inputs.k: is a constant"},
        {WITH_FIELD("`constants`: [`x`]"), "the dynamic size n"},
        {WITH_FIELD("`constants`: [`z`]"), "constants[0]: \"z\" is not a declared input"},
        {WITH_FIELD("`layouts`: {`x`: {`order`: [1]}}"), "layouts.x.order: must name each axis"},
        {WITH_FIELD("`layouts`: {`x`: {`steps`: [1, 1]}}"), "the input has rank 1"},
        {WITH_FIELD("`layouts`: {`x`: {`steps`: [0]}}"), "must be at least 1"},
        {WITH_FIELD("`layouts`: {`x`: {`offset`: 268435455}}"), "1 GiB"},
    };
    for (int i = 0; i < COUNT_OF(REFUSED); i++)
        assert_contains(refusal(*state, quoted(*state, REFUSED[i][0]), strlen(REFUSED[i][0])),
                        REFUSED[i][1]);
    assert_contains(refusal(*state, quoted(*state, CLEAN "?"), 0), "empty");
    assert_contains(refusal(*state, quoted(*state, CLEAN), sizeof CLEAN), "the byte 0x00");
}

static void wrong_results_load_for_the_comparison_to_refuse(void **state) {
    Case subject = test_case(
        *state, WITH_RESULT("`outputs`: [{`dtype`: `int32`, `shape`: [1, 1], `data`: [true]}], "
                            "`mutated`: {`x`: {`dtype`: `int8`, `shape`: [], `data`: [5]}}"));
    assert_int_equal(subject.runs[0].outputs[0].shape.rank, 2);
    assert_contains(case_encode(*state, &subject), "\"x\": {\"dtype\": \"int8\", \"shape\": []");
    assert_non_null(test_case(*state, WITH_RESULT("`outputs`: []")).runs[0].outputs);
}

static void other_fields_are_carried_exactly(void **state) {
    const char *saved = canonical(
        *state,
        WITH_FIELD(
            "`notes`: "
            "{`id`:18446744073709551615,\n`data`:[[1.10,`]`],NaN],`s`:`\\ud83d\\ude00\\n`}"));
    assert_contains(
        saved, quoted(*state, "`notes`: {`id`: 18446744073709551615, `data`: [[1.10, `]`], NaN], "
                              "`s`: `\xf0\x9f\x98\x80\\n`},\n"));
    assert_string_equal(saved, reencoded(*state, saved, strlen(saved)));
}

static void utf16_is_read(void **state) {
    const char *json = quoted(*state, CLEAN);
    for (int big_endian = 0; big_endian <= 1; big_endian++) {
        Text wide = {*state};
        text_add(&wide, big_endian ? "\xfe\xff" : "\xff\xfe");
        for (const char *at = json; *at; at++)
            text_add_bytes(&wide, big_endian ? (char[]){0, *at} : (char[]){*at, 0}, 2);
        assert_string_equal(reencoded(*state, wide.bytes, wide.length), canonical(*state, CLEAN));
        assert_contains(refusal(*state, wide.bytes, wide.length - 1), "UTF-16");
    }
}

static void gzip_is_read_whole_or_not_at_all(void **state) {
    const char *json = quoted(*state, CLEAN);
    Text zipped = {*state};
    gzip_zip(json, 20, &zipped);
    gzip_zip(json + 20, strlen(json) - 20, &zipped);
    assert_string_equal(reencoded(*state, zipped.bytes, zipped.length), canonical(*state, CLEAN));
    assert_contains(refusal(*state, zipped.bytes, zipped.length - 1), "truncated");
    assert_contains(refusal(*state, zipped.bytes, zipped.length + 1), "trailing bytes");
    zipped.bytes[zipped.length - 6] ^= 1;
    assert_contains(refusal(*state, zipped.bytes, zipped.length), "corrupt");
}

static const char *nested_field(Arena *arena, int depth) {
    char *opens = memset(arena_alloc(arena, (size_t)depth + 1), '[', (size_t)depth);
    char *closes = memset(arena_alloc(arena, (size_t)depth + 1), ']', (size_t)depth);
    return quoted(arena, arena_printf(arena, WITH_FIELD("`deep`: %s%s"), opens, closes));
}

static void limits_are_refused(void **state) {
    assert_contains(canonical(*state, nested_field(*state, MAX_NESTING - 1)), "deep");
    const char *too_deep = nested_field(*state, MAX_NESTING);
    assert_contains(refusal(*state, too_deep, strlen(too_deep)), "the limit is 64");
    Text member = {*state}, bomb = {*state};
    gzip_zip(arena_alloc(*state, 1 << 20), 1 << 20, &member);
    for (int i = 0; i < 1000; i++)
        text_add_bytes(&bomb, member.bytes, member.length);
    assert_contains(refusal(*state, bomb.bytes, bomb.length), "the limit is 512 MiB");
    Text numbers = {*state};
    text_printf(&numbers, "[%*s0]", MAX_TEXT_BYTES, "");
    assert_contains(refusal(*state, numbers.bytes, numbers.length), "the limit is 64 MiB");
}

static void stored_cases_are_written_as_they_stand(void **state) {
    Lines paths = test_case_paths(*state, "corpus/founding");
    for (int i = 0; i < paths.count; i++) {
        Text file = {*state};
        Diagnostic diagnostic;
        assert_ok(file_read(paths.lines[i], MAX_FILE_BYTES, &file, &diagnostic), &diagnostic);
        assert_string_equal(reencoded(*state, file.bytes, file.length), file.bytes);
    }
}

static Tensor random_bits(Arena *arena, Random *random, DType dtype) {
    Tensor tensor = tensor_new(arena, dtype, &(Shape){2, {3, 1000}});
    for (size_t at = 0; at < tensor_bytes(&tensor); at++)
        ((uint8_t *)tensor.data)[at] = (uint8_t)random_below(random, dtype == DTYPE_BOOL ? 2 : 256);
    return tensor;
}

static void random_bits_of_every_dtype_survive_saving(void **state) {
    Random random = random_seeded(1, 0);
    for (DType dtype = 0; dtype < (DType)DTYPE_COUNT; dtype++) {
        Case subject = test_case(*state, TENSOR("int8[n, m]", "{`shape`: [0, 0], `data`: []}"));
        Tensor bits = random_bits(*state, &random, dtype);
        subject.program.inputs[0].dtype = dtype;
        subject.program.inputs[0].layout = &(Layout){{1, 0}, {2, 3}, 4};
        subject.runs[0] = (Run){&bits, 1, &bits, &bits};
        const char *path = test_path(state, dtype % 2 ? "caf\xc3\xa9 1.json" : "b.json.gz");
        Diagnostic diagnostic;
        assert_ok(case_save(*state, &subject, path, &diagnostic), &diagnostic);
        Case loaded = test_case_load(*state, path);
        assert_true(program_equal(&loaded.program, &subject.program));
        assert_true(tensor_identical(loaded.runs[0].inputs, &bits));
        assert_true(tensor_identical(loaded.runs[0].outputs, &bits));
        assert_true(tensor_identical(loaded.runs[0].mutated, &bits));
    }
}

static void what_could_not_be_loaded_is_not_saved(void **state) {
    Case subject = test_case(*state, DATA("bool", "[1]", "[true]"));
    const char *path = test_path(state, "case.json");
    Diagnostic diagnostic;
    assert_ok(case_save(*state, &subject, path, &diagnostic), &diagnostic);
    tensor_set_int(subject.runs[0].inputs, 0, 2);
    assert_false(case_save(*state, &subject, path, &diagnostic));
    assert_contains(diagnostic.message, "case.json: not written");
    assert_int_equal(tensor_int(test_case_load(*state, path).runs[0].inputs, 0), 1);
}

// Whatever one damaged byte does, the reader answers, and what it accepts it can write and read.
static void damaged_files_never_crash_the_reader(void **state) {
    static const char BYTES[] = "{}[],:\"\\0-.eE tN\x80";
    const char *whole = canonical(
        *state, WITH_FIELD("`more`: {`data`: [[1], `a`]}, `layouts`: {`x`: {`steps`: [2]}}"));
    size_t length = strlen(whole);
    for (size_t at = 0; at < length; at++) {
        for (size_t i = 0; i < sizeof BYTES; i++) {
            Arena arena = {0};
            char *damaged = arena_copy(&arena, whole, length);
            damaged[at] = BYTES[i];
            Case subject;
            Diagnostic diagnostic;
            if (case_decode(&arena, damaged, length, &subject, &diagnostic)) {
                const char *saved = case_encode(&arena, &subject);
                assert_string_equal(saved, reencoded(&arena, saved, strlen(saved)));
            } else {
                assert_lacks(diagnostic.message, "out of memory"); // cJSON refused what we passed
            }
            arena_free(&arena);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(files_as_people_save_them_read_like_clean_ones),
        ARENA_TEST(what_is_ambiguous_is_refused_with_its_place),
        ARENA_TEST(wrong_results_load_for_the_comparison_to_refuse),
        ARENA_TEST(other_fields_are_carried_exactly),
        ARENA_TEST(utf16_is_read),
        ARENA_TEST(gzip_is_read_whole_or_not_at_all),
        ARENA_TEST(limits_are_refused),
        ARENA_TEST(stored_cases_are_written_as_they_stand),
        ARENA_TEST(random_bits_of_every_dtype_survive_saving),
        ARENA_TEST(what_could_not_be_loaded_is_not_saved),
        ARENA_TEST(damaged_files_never_crash_the_reader),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
