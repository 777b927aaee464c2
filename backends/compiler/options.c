#include "backends/compiler/options.h"

#include <string.h>

const char *const STAGE_NAMES[STAGE_COUNT] = {"import", "shapes", "simplify", "lower",   "fuse",
                                              "memory", "block",  "grid",     "schedule"};

// The names that an option takes, each with the bit that it sets in one of two sets.
typedef struct {
    const char *key;
    Stages stages;
    int rule_count;
} Vocabulary;

static bool refuse(const Vocabulary *words, const char *name, int length, Diagnostic *diagnostic) {
    Arena scratch = {0};
    Text known = {&scratch};
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        if (stages_have(words->stages, stage))
            text_printf(&known, ", %s", STAGE_NAMES[stage]);
    for (int rule = 0; rule < words->rule_count; rule++)
        text_printf(&known, "%s%s", rule ? ", " : "; or the rules ", simplify_rule_name(rule));
    diagnose(diagnostic, "%s has no pass '%.*s'; join with + any of: all%s", words->key, length,
             name, text_string(&known));
    arena_free(&scratch);
    return false;
}

static bool spells(const char *name, int length, const char *word) {
    return strncmp(name, word, (size_t)length) == 0 && !word[length];
}

static bool parse_list(const BackendConfig *config, Vocabulary words, Stages *stages, Rules *rules,
                       Diagnostic *diagnostic) {
    for (const char *name = backend_option(config, words.key); name;) {
        int length = (int)strcspn(name, "+");
        Stages named = spells(name, length, "all") ? words.stages : 0;
        Rules named_rules = 0;
        for (int stage = 0; stage < STAGE_COUNT; stage++)
            named |= (Stages)spells(name, length, STAGE_NAMES[stage]) << stage & words.stages;
        for (int rule = 0; rule < words.rule_count; rule++)
            named_rules |= (Rules)spells(name, length, simplify_rule_name(rule)) << rule;
        if (!named && !named_rules)
            return refuse(&words, name, length, diagnostic);
        *stages |= named;
        *rules |= named_rules;
        name = name[length] ? name + length + 1 : NULL;
    }
    return true;
}

bool compiler_options_parse(const BackendConfig *config, CompilerOptions *options,
                            Diagnostic *diagnostic) {
    *options = (CompilerOptions){0};
    return parse_list(config, (Vocabulary){"disable", OPTIMIZING_STAGES, simplify_rule_count()},
                      &options->disabled, &options->disabled_rules, diagnostic) &&
           parse_list(config, (Vocabulary){"dump", (1 << STAGE_COUNT) - 1}, &options->dumped,
                      &options->disabled_rules, diagnostic);
}
