// The CUDA text against NVIDIA's own compiler, where that is installed, and `cuda` without a GPU.
#include "backends/compiler/compiler.h"
#include "backends/cuda/cuda.h"
#include "backends/cuda/nvrtc.h"
#include "tests/support/cases.h"
#include "tests/support/generating.h"
#include "tests/support/testing.h"

enum { CAPABILITY = 80, GENERATED_CASES = 60 };

static Nvrtc nvrtc_or_skip(void) {
    Nvrtc nvrtc;
    Diagnostic diagnostic;
    if (!nvrtc_load(&nvrtc, NULL, &diagnostic))
        skip();
    return nvrtc;
}

static void assert_compiles(const Nvrtc *nvrtc, Arena *arena, const Case *subject) {
    Diagnostic diagnostic;
    const char *text =
        compiler_show(arena, subject, "cuda", &(BackendConfig){0}, true, &diagnostic);
    assert_ok(text, &diagnostic);
    const void *cubin = nvrtc_compile(nvrtc, arena, text, CAPABILITY, &diagnostic);
    if (!cubin)
        test_fail("%s\n%s", diagnostic.message, text);
    assert_memory_equal(cubin, "\177ELF", 4);
}

static void stored_and_generated_cases_compile(void **state) {
    Nvrtc nvrtc = nvrtc_or_skip();
    Lines paths = test_case_paths(*state, "corpus/reports");
    for (int i = 0; i < paths.count; i++) {
        Case subject = test_case_load(*state, paths.lines[i]);
        assert_compiles(&nvrtc, *state, &subject);
    }
    GeneratorOptions options = test_options((GeneratorFlags){0});
    for (int i = 0; i < GENERATED_CASES; i++) {
        Generated generated = test_generate(*state, &options, 0, i);
        assert_compiles(&nvrtc, *state, &generated.subject);
    }
}

static void bad_text_is_refused_with_the_reason(void **state) {
    Nvrtc nvrtc = nvrtc_or_skip();
    Diagnostic diagnostic;
    assert_null(nvrtc_compile(&nvrtc, *state, "__global__ void k() { missing(); }", CAPABILITY,
                              &diagnostic));
    assert_contains(diagnostic.message, "missing");
}

static void a_gpu_that_is_not_there_comes_with_a_cure(void **state) {
    (void)state;
    Diagnostic diagnostic;
    assert_false(CUDA_BACKEND.available(&(BackendConfig){1, &(BackendOption){"device", "999"}},
                                        &diagnostic));
    assert_contains(diagnostic.message, "-b cuda");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(stored_and_generated_cases_compile),
        ARENA_TEST(bad_text_is_refused_with_the_reason),
        ARENA_TEST(a_gpu_that_is_not_there_comes_with_a_cure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
