#include "harness/cli/motif_files.h"

#include <strings.h>

#include "generators/motifs/check.h"
#include "generators/motifs/read.h"
#include "harness/support/search.h"

enum { DEEPEST_FOLDER = 16, LONGEST_COMPLAINT = 600 };

static bool is_motif_name(const char *name) {
    const char *extension = strrchr(name, '.');
    return (extension && strcasecmp(extension, ".motifs") == 0) || search_is_case_name(name);
}

static bool load_folder(Arena *arena, const char *folder, int depth, MotifList *list,
                        Diagnostic *diagnostic) {
    Lines names = {0};
    if (depth > DEEPEST_FOLDER)
        return diagnose(diagnostic, "%s: the folders nest too deeply, or link in a loop", folder);
    if (!search_list(arena, folder, &names, diagnostic))
        return false;
    for (int i = 0; i < names.count; i++) {
        const char *name = names.lines[i], *path = search_join(arena, folder, name);
        struct stat status;
        if (*name == '.')
            continue;
        if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)
                ? !load_folder(arena, path, depth + 1, list, diagnostic)
                : is_motif_name(name) && !motifs_load(arena, path, list, diagnostic))
            return false;
    }
    return true;
}

static bool load_path(Arena *arena, const char *path, MotifList *list, Diagnostic *diagnostic) {
    struct stat status;
    int before = list->count;
    if (!search_reach(path, &status, diagnostic))
        return false;
    if (!S_ISDIR(status.st_mode))
        return motifs_load(arena, path, list, diagnostic);
    return load_folder(arena, path, 0, list, diagnostic) &&
           (list->count > before ||
            diagnose(diagnostic, "%s: it holds no *.motifs file and no case file", path));
}

static bool check_all(Arena *arena, const MotifList *list, Diagnostic *diagnostic) {
    Text complaints = {arena};
    int unnamed = 0;
    for (int i = 0; i < list->count; i++) {
        if (motif_check(&list->items[i], diagnostic))
            continue;
        if (complaints.length > 0 &&
            complaints.length + strlen(diagnostic->message) > LONGEST_COMPLAINT)
            unnamed++;
        else
            text_printf(&complaints, "%s%s", complaints.length ? "\n" : "", diagnostic->message);
    }
    if (unnamed)
        text_printf(&complaints, "\nand %d more", unnamed);
    return !complaints.length || diagnose(diagnostic, "%s", text_string(&complaints));
}

bool motif_files_load(Arena *arena, const Lines *paths, const MotifList **list,
                      Diagnostic *diagnostic) {
    MotifList *loaded = ARENA_NEW(arena, MotifList);
    for (int i = 0; i < paths->count; i++)
        if (!load_path(arena, paths->lines[i], loaded, diagnostic))
            return false;
    if (loaded->count > 0)
        *list = loaded;
    return check_all(arena, loaded, diagnostic);
}

bool motif_files_fit(const GeneratorOptions *options, Diagnostic *diagnostic) {
    for (int i = 0; options->own_motifs && i < options->own_motifs->count; i++)
        if (motif_fits(&options->own_motifs->items[i], options))
            return true;
    return !options->own_motifs ||
           diagnose(diagnostic, "--motifs: each of these motifs is ruled out by --ops, --skip-ops, "
                                "--dtypes or --profile static");
}
