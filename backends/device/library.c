#include "backends/device/library.h"

#include <dlfcn.h>

bool library_load(const char *const *paths, const LibrarySymbol *symbols, void *table,
                  Diagnostic *diagnostic) {
    void *library = NULL;
    for (int i = 0; paths[i] && !library; i++) {
        library = dlopen(paths[i], RTLD_NOW);
        if (!library && i == 0)
            diagnose(diagnostic, "%s", dlerror());
    }
    for (const LibrarySymbol *symbol = symbols; library && symbol->name; symbol++) {
        void **pointer = (void **)((char *)table + symbol->offset);
        *pointer = dlsym(library, symbol->name);
        if (!*pointer)
            return diagnose(diagnostic, "%s", dlerror());
    }
    return library != NULL;
}
