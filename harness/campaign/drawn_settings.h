// The settings that a campaign gives its cases, from the choices that each backend offers.
#ifndef EDGEWISE_CAMPAIGN_DRAWN_SETTINGS_H
#define EDGEWISE_CAMPAIGN_DRAWN_SETTINGS_H

#include "harness/exec/target.h"

enum { MOST_SETTING_KEYS = 16 };

// One target's settings, in a form that fits into shared memory.
typedef struct {
    int count;
    uint64_t hashes[MOST_SETTING_KEYS];
} SettingKeys;

SettingKeys setting_keys_of(const Target *target, const Settings *settings);
// How many settings only one of them has.
int setting_keys_distance(const SettingKeys *one, const SettingKeys *other);

// Zeroed, all is at its default.
typedef struct {
    int count;
    Setting *items;
    bool large, constants; // what a case needs for them to matter
} DrawnSettings;

// These add one target's settings, but leave an option alone that is set already.
// Each option on its own. The result depends only on the choices, the seed and the number.
void drawn_settings_draw(Arena *arena, DrawnSettings *drawn, const Target *target,
                         const SearchSpace *space, uint64_t seed, uint64_t number);
// Those among the keys that the backend still offers.
void drawn_settings_copy(Arena *arena, DrawnSettings *drawn, const Target *target,
                         const SearchSpace *space, const SettingKeys *keys);

#endif
