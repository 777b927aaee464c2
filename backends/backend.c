#include "backends/backend.h"

#include <string.h>

bool job_fail(Job *job, Verdict verdict, const char *format, ...) {
    Text message = {job->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    job->verdict = verdict;
    job->message = text_string(&message);
    return false;
}

const char *backend_option(const BackendConfig *config, const char *key) {
    for (int i = 0; i < config->option_count; i++)
        if (strcmp(config->options[i].key, key) == 0)
            return config->options[i].value;
    return NULL;
}
