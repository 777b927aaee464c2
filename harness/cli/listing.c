#include "harness/cli/listing.h"

#include "harness/cli/command.h"
#include "harness/store/queue.h"

static void set_checkup(Arena *arena, cJSON *object, const char *key, const Checkup *check) {
    cJSON *section = document_section(object, key);
    document_set_text(section, "date", moment_text(arena, check->at));
    document_set_text(section, "version", check->version);
}

cJSON *listing_add(Arena *arena, cJSON *findings, const Folder *folder, const Entry *entry,
                   int64_t uncounted) {
    const Finding *finding = &entry->finding;
    const Track *track = &entry->track;
    cJSON *object = document_append(findings);
    document_set_text(object, "id", finding->signature.id);
    document_set_text(object, "title", finding->signature.title);
    document_set_text(object, "backend", finding->backend);
    outcome_write(object, &finding->outcome);
    document_set_text(object, "case", folder_finding_path(arena, folder, finding->signature.id));
    document_set_text(object, "planted", finding->planted);
    document_set_count(object, "total_count", entry_hits(entry, &folder->totals.hits) + uncounted);
    document_set_lines(object, "aliases", &finding->aliases);
    document_set_text(object, "status", condition_name(track_condition(track)));
    set_checkup(arena, object, "first_seen", &track->checks[0]);
    set_checkup(arena, object, "last_seen", track_last_failure(track));
    if (track_last_turn(track) != track->checks)
        set_checkup(arena, object, track_is_fixed(track) ? "fixed" : "came_back",
                    track_last_turn(track));
    return object;
}

void listing_fill(Arena *arena, cJSON *document, const Folder *folder) {
    document_set_count(document, "cases", folder->totals.cases);
    document_set(document, "seconds",
                 cJSON_CreateNumber((double)folder->totals.milliseconds / 1000));
    document_set_tally(document, folder->totals.verdicts);
    cJSON *findings = document_list(document, "findings");
    for (int i = 0; i < folder->catalog.count; i++) {
        const Entry *entry = &folder->catalog.entries[i];
        document_set_flag(listing_add(arena, findings, folder, entry, 0), "new",
                          track_condition(&entry->track) == CONDITION_NEW);
    }
}

int listing_tell_of_queue(Invocation *invocation, const Folder *folder) {
    Lines names = {0};
    int count = 0;
    queue_list(invocation->arena, folder, &names, &invocation->trouble);
    for (int i = 0; i < names.count; i++)
        count += !queue_name_is_finding(names.lines[i]);
    document_set_count(invocation->document, "pending", count);
    if (count > 0)
        console_print(invocation->out, "The folder has %s queued. To go on: %s\n",
                      console_amount(invocation->arena, count, "failure"),
                      invocation_triage_command(invocation, folder->path));
    return count;
}

const char *listing_summary(Arena *arena, const Catalog *catalog) {
    static const char *const WORDS_FOR[CONDITION_COUNT] = {"new", "come back", "still open",
                                                           "fixed"};
    int counts[CONDITION_COUNT] = {0};
    for (int i = 0; i < catalog->count; i++)
        counts[track_condition(&catalog->entries[i].track)]++;
    Text text = {arena};
    text_add(&text, console_amount(arena, catalog->count, "finding"));
    const char *separator = ": ";
    for (int condition = 0; condition < CONDITION_COUNT; condition++) {
        if (counts[condition] == 0)
            continue;
        text_printf(&text, "%s%d %s", separator, counts[condition], WORDS_FOR[condition]);
        separator = ", ";
    }
    return text_string(&text);
}

bool listing_check_readable(const Folder *folder) {
    for (int i = 0; i < folder->unreadable.count; i++)
        console_error(folder->unreadable.lines[i]);
    return folder->unreadable.count == 0;
}
