#include "harness/campaign/drawn_settings.h"

#include <string.h>

#include "corpus/case/text.h"
#include "generators/random.h"

static uint64_t hash_of(const char *one, const char *other) {
    return text_hash(one, strlen(one)) * 31 + text_hash(other, strlen(other));
}

SettingKeys setting_keys_of(const Target *target, const Settings *settings) {
    SettingKeys keys = {0};
    for (int i = 0; i < settings->count && keys.count < MOST_SETTING_KEYS; i++)
        if (strcmp(settings->items[i].backend, target_settings_name(target)) == 0)
            keys.hashes[keys.count++] = hash_of(settings->items[i].key, settings->items[i].value);
    return keys;
}

static bool has_key(const SettingKeys *keys, uint64_t hash) {
    for (int i = 0; i < keys->count; i++)
        if (keys->hashes[i] == hash)
            return true;
    return false;
}

int setting_keys_distance(const SettingKeys *one, const SettingKeys *other) {
    int common = 0;
    for (int i = 0; i < one->count; i++)
        common += has_key(other, one->hashes[i]);
    return one->count + other->count - 2 * common;
}

static void add_choice(Arena *arena, DrawnSettings *drawn, const Target *target,
                       const SettingChoice *choice) {
    const char *backend = target_settings_name(target);
    for (int i = 0; i < drawn->count; i++)
        if (strcmp(drawn->items[i].backend, backend) == 0 &&
            strcmp(drawn->items[i].key, choice->key) == 0)
            return;
    // The choices last only while the backend's process does.
    Setting setting = {backend, arena_printf(arena, "%s", choice->key),
                       arena_printf(arena, "%s", choice->value)};
    ARENA_PUSH(arena, drawn->items, drawn->count, setting);
    drawn->large |= strcmp(choice->needs, "large") == 0;
    drawn->constants |= strcmp(choice->needs, "constants") == 0;
}

// All values of an option see the same roll, and each has its own range of it.
void drawn_settings_draw(Arena *arena, DrawnSettings *drawn, const Target *target,
                         const SearchSpace *space, uint64_t seed, uint64_t number) {
    for (int i = 0; i < space->choice_count; i++) {
        const SettingChoice *choice = &space->choices[i];
        Random dice =
            random_seeded(seed ^ hash_of(target_settings_name(target), choice->key), number);
        int roll = random_below(&dice, 100);
        for (int earlier = 0; earlier < i; earlier++)
            if (strcmp(space->choices[earlier].key, choice->key) == 0)
                roll -= space->choices[earlier].percent;
        if (0 <= roll && roll < choice->percent)
            add_choice(arena, drawn, target, choice);
    }
}

void drawn_settings_copy(Arena *arena, DrawnSettings *drawn, const Target *target,
                         const SearchSpace *space, const SettingKeys *keys) {
    for (int i = 0; i < space->choice_count; i++)
        if (has_key(keys, hash_of(space->choices[i].key, space->choices[i].value)))
            add_choice(arena, drawn, target, &space->choices[i]);
}
