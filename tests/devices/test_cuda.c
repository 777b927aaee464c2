// The CUDA text against NVIDIA's own compiler, and `cuda` without a GPU.
// `make test-devices` names the library in the variable NVRTC.
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "backends/compiler/compiler.h"
#include "backends/cuda/cuda.h"
#include "backends/cuda/nvrtc.h"
#include "tests/support/cases.h"
#include "tests/support/generating.h"
#include "tests/support/testing.h"

enum { CAPABILITY = 80, GENERATED_CASES = 60 };

static const char *pinned_path(void) {
    const char *path = getenv("NVRTC");
    if (!path)
        test_fail("set NVRTC to what tests/devices/nvrtc-library.sh prints");
    return path;
}

static Nvrtc pinned_nvrtc(void) {
    Nvrtc nvrtc;
    Diagnostic diagnostic;
    assert_ok(nvrtc_load(&nvrtc, pinned_path(), &diagnostic), &diagnostic);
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
    Nvrtc nvrtc = pinned_nvrtc();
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
    Nvrtc nvrtc = pinned_nvrtc();
    Diagnostic diagnostic;
    assert_null(nvrtc_compile(&nvrtc, *state, "__global__ void k() { missing(); }", CAPABILITY,
                              &diagnostic));
    assert_contains(diagnostic.message, "missing");
}

static int list_nvrtc_library(struct dl_phdr_info *library, size_t size, void *list) {
    (void)size;
    if (strstr(library->dlpi_name, "libnvrtc"))
        text_printf(list, "%s\n", library->dlpi_name);
    return 0;
}

// A machine with the CUDA toolkit has another copy of both libraries on the loader's path.
static void the_built_ins_come_from_beside_the_named_library(void **state) {
    Nvrtc nvrtc = pinned_nvrtc();
    Diagnostic diagnostic;
    assert_ok(nvrtc_compile(&nvrtc, *state, "__global__ void k() {}", CAPABILITY, &diagnostic),
              &diagnostic);
    Text loaded = {*state};
    dl_iterate_phdr(list_nvrtc_library, &loaded);
    const char *path = pinned_path();
    assert_contains(text_string(&loaded), arena_printf(*state, "%.*s/libnvrtc-builtins.so",
                                                       (int)(strrchr(path, '/') - path), path));
    assert_null(strstr(strstr(text_string(&loaded), "-builtins") + 1, "-builtins"));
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
        ARENA_TEST(the_built_ins_come_from_beside_the_named_library),
        ARENA_TEST(a_gpu_that_is_not_there_comes_with_a_cure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
