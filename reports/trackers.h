// The issue templates of the compilers' projects: their headings, and what goes under each.
#ifndef EDGEWISE_TRACKERS_H
#define EDGEWISE_TRACKERS_H

// The parts of a report, as bits. Those of one section come in this order.
typedef enum {
    PART_SUMMARY = 1 << 0, // the symptom, the culprit and the layer
    PART_EXPECTED = 1 << 1,
    PART_PROGRAM = 1 << 2,
    PART_SCRIPT = 1 << 3,
    PART_LOG = 1 << 4,
    PART_VERSION = 1 << 5,
    PART_SYSTEM = 1 << 6,
    PART_PROCESSOR = 1 << 7,
    PART_BACKEND = 1 << 8, // with its options, which name the device
} Part;

typedef struct {
    const char *heading; // NULL ends a list
    unsigned parts;
    const char *answer; // where it is always the same
} Section;

typedef struct {
    const char *backend;
    const char *tag; // starts a title
    const Section *sections;
} Tracker;

// `label` is that of a target, such as "tvm:pipeline=fusing". Any other gets a general template.
const Tracker *tracker_for(const char *label);

#endif
