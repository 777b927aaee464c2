// The two files of a campaign folder that hold what it has reached, and what it has learnt. A
// folder may lack them, and no finding depends on them.
#ifndef EDGEWISE_STORE_FOLDER_FEEDBACK_H
#define EDGEWISE_STORE_FOLDER_FEEDBACK_H

#include "harness/store/feedback_record.h"
#include "harness/store/folder.h"
#include "reports/reach_log.h"

// These add to what they are given, and nothing if they fail.
bool folder_load_reach(const Folder *folder, ReachLog *log, Diagnostic *diagnostic);
bool folder_load_feedback(const Folder *folder, FeedbackRecord *record, Diagnostic *diagnostic);

// These write nothing if there is nothing to keep.
bool folder_save_reach(const Folder *folder, const ReachLog *log, Diagnostic *diagnostic);
bool folder_save_feedback(const Folder *folder, const FeedbackRecord *record,
                          Diagnostic *diagnostic);

#endif
