// The tables in the languages of bash, zsh and fish.
#include <string.h>

#include "backends/faults/faults.h"
#include "harness/cli/manuals/manuals.h"
#include "reports/escape.h"

// What may stand in one place of a command line.
typedef struct {
    const char *words; // with spaces between them
    bool files;
} Offer;

static const char *backend_names(Arena *arena) {
    Text names = {arena};
    for (int i = 0; i < backend_count(); i++)
        if (!backend_at(i)->suffix)
            text_printf(&names, "%s%s", names.length ? " " : "", backend_at(i)->name);
    return text_string(&names);
}

static const char *fault_names(Arena *arena) {
    Text names = {arena};
    for (int i = 0; i < fault_count(); i++)
        text_printf(&names, "%s%s", i ? " " : "", fault_info(i)->name);
    return text_string(&names);
}

static Offer value_offer(Arena *arena, Flag flag) {
    const FlagInfo *info = flag_info(flag);
    if (flag == FLAG_BACKEND || flag == FLAG_BASELINE)
        return (Offer){backend_names(arena), true};
    if (flag == FLAG_INJECT)
        return (Offer){fault_names(arena)};
    return (Offer){info->choices ? info->choices : "",
                   strcmp(info->value, "FILE") == 0 || strcmp(info->value, "PATH") == 0};
}

static Offer operand_offer(Arena *arena, const Command *command) {
    return command->run == command_setup ? (Offer){backend_names(arena)}
                                         : (Offer){"", command->most_operands > 0};
}

static void add_bash_offer(Text *script, const char *pattern, Offer offer) {
    text_printf(script, "    %s) offers='%s' files=%d ;;\n", pattern, offer.words, offer.files);
}

static void add_bash_command(Text *script, const Command *command) {
    Arena *arena = script->arena;
    Text flags = {arena};
    for (Flag flag = 0; (int)flag < FLAG_COUNT; flag++)
        if (command_takes(command, flag))
            text_printf(&flags, " %s", flag_info(flag)->name);
    add_bash_offer(script, arena_printf(arena, "%s,*,-*", command->name),
                   (Offer){text_string(&flags) + 1});
    add_bash_offer(script, arena_printf(arena, "%s,*", command->name),
                   operand_offer(arena, command));
}

void bash_cases(Text *script) {
    Arena *arena = script->arena;
    for (Flag flag = 0; (int)flag < FLAG_COUNT; flag++) {
        const FlagInfo *info = flag_info(flag);
        const char *letter = info->letter ? arena_printf(arena, " | *,-%c,*", info->letter) : "";
        if (info->value)
            add_bash_offer(script, arena_printf(arena, "*,%s,*%s", info->name, letter),
                           value_offer(arena, flag));
    }
    Text names = {arena};
    for (const Command *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++) {
        text_printf(&names, "%s ", command->name);
        add_bash_command(script, command);
    }
    text_add(&names, "--help --version");
    add_bash_offer(script, ",*", (Offer){text_string(&names)});
}

static const char *zsh_action(Arena *arena, Offer offer) {
    if (!*offer.words)
        return offer.files ? "_files" : " ";
    return offer.files ? arena_printf(arena, "{compadd %s; _files}", offer.words)
                       : arena_printf(arena, "(%s)", offer.words);
}

static void add_zsh_flag(Text *script, Flag flag, const char *spelling, const char *joint) {
    Arena *arena = script->arena;
    const FlagInfo *info = flag_info(flag);
    Text spec = {arena};
    text_printf(&spec, "%s%s%s[%s]", flag == FLAG_BACKEND ? "*" : "", spelling,
                info->value ? joint : "", info->help);
    if (info->value)
        text_printf(&spec, ":%s:%s", info->value, zsh_action(arena, value_offer(arena, flag)));
    text_printf(script, "        %s\n", escape_shell(arena, text_string(&spec)));
}

void zsh_cases(Text *script) {
    Arena *arena = script->arena;
    Text names = {arena};
    for (const Command *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++) {
        text_printf(
            &names, "        %s\n",
            escape_shell(arena, arena_printf(arena, "%s:%s", command->name, command->summary)));
        text_printf(script, "    %s) specs=(\n", command->name);
        for (Flag flag = 0; (int)flag < FLAG_COUNT; flag++) {
            if (!command_takes(command, flag))
                continue;
            add_zsh_flag(script, flag, flag_info(flag)->name, "=");
            if (flag_info(flag)->letter)
                add_zsh_flag(script, flag, arena_printf(arena, "-%c", flag_info(flag)->letter),
                             "+");
        }
        if (command->most_operands > 0)
            text_printf(script, "        '*:argument:%s'\n",
                        zsh_action(arena, operand_offer(arena, command)));
        text_add(script, "    ) ;;\n");
    }
    text_printf(script, "    '') specs=(\n%s    ) ;;\n", text_string(&names));
}

static void add_fish_offer(Text *script, Offer offer) {
    text_add(script, offer.files ? " -F" : " -f");
    if (*offer.words)
        text_printf(script, " -a '%s'", offer.words);
}

static void add_fish_flag(Text *script, const char *start, Flag flag) {
    const FlagInfo *info = flag_info(flag);
    text_printf(script, "%s -l %s", start, info->name + strlen("--"));
    if (info->letter)
        text_printf(script, " -s %c", info->letter);
    if (info->value) {
        text_add(script, " -r");
        add_fish_offer(script, value_offer(script->arena, flag));
    }
    text_printf(script, " -d %s\n", escape_shell(script->arena, info->help));
}

void fish_rules(Text *script) {
    Arena *arena = script->arena;
    for (const Command *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++) {
        text_printf(script, "complete -c edgewise -n __fish_use_subcommand -f -a %s -d %s\n",
                    command->name, escape_shell(arena, command->summary));
        const char *start =
            arena_printf(arena, "complete -c edgewise -n '__edgewise_runs %s'", command->name);
        text_add(script, start);
        add_fish_offer(script, operand_offer(arena, command));
        text_add(script, "\n");
        for (Flag flag = 0; (int)flag < FLAG_COUNT; flag++)
            if (command_takes(command, flag))
                add_fish_flag(script, start, flag);
    }
}
