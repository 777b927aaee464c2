// The planted faults: wrong passes that `--inject` runs after a stage of the included compiler.
#ifndef EDGEWISE_FAULTS_H
#define EDGEWISE_FAULTS_H

typedef struct {
    const char *name, *stage, *summary;
    const char *backend; // one without a GPU on which the fault shows
} FaultInfo;

int fault_count(void);
const FaultInfo *fault_info(int i);

#endif
