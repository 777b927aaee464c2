#include "corpus/case/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WINDOW = MAX_WBITS + 16, MEMORY_LEVEL = 8, CHUNK_SIZE = 1 << 16 };

bool gzip_detect(const void *bytes, size_t length) {
    const unsigned char *start = bytes;
    return length >= 2 && start[0] == 0x1f && start[1] == 0x8b;
}

// Returns zlib's status.
static int pump(z_stream *stream, int (*step)(z_stream *, int), int flush, Text *out) {
    unsigned char chunk[CHUNK_SIZE];
    stream->next_out = chunk;
    stream->avail_out = sizeof chunk;
    int status = step(stream, flush);
    text_add_bytes(out, chunk, sizeof chunk - stream->avail_out);
    stream->next_out = NULL;
    return status;
}

static bool unzip_members(z_stream *stream, size_t limit, Text *plain, Diagnostic *diagnostic) {
    for (;;) {
        int status = pump(stream, inflate, Z_NO_FLUSH, plain);
        if (plain->length > limit)
            return diagnose(diagnostic, "too large after unzipping: the limit is %zu MiB",
                            limit >> 20);
        if (status == Z_OK)
            continue;
        if (status == Z_BUF_ERROR)
            return diagnose(diagnostic, "the gzip data is truncated");
        if (status != Z_STREAM_END)
            return diagnose(diagnostic, "the gzip data is corrupt: %s",
                            stream->msg ? stream->msg : zError(status));
        if (stream->avail_in == 0)
            return true;
        if (!gzip_detect(stream->next_in, stream->avail_in))
            return diagnose(diagnostic, "trailing bytes follow the gzip data");
        inflateReset(stream);
    }
}

bool gzip_unzip(const void *bytes, size_t length, size_t limit, Text *plain,
                Diagnostic *diagnostic) {
    z_stream stream = {.next_in = bytes, .avail_in = (uInt)length};
    if (inflateInit2(&stream, GZIP_WINDOW) != Z_OK)
        bug("zlib cannot start");
    bool done = unzip_members(&stream, limit, plain, diagnostic);
    inflateEnd(&stream);
    return done;
}

void gzip_zip(const void *bytes, size_t length, Text *zipped) {
    z_stream stream = {.next_in = bytes, .avail_in = (uInt)length};
    int status = deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                              Z_DEFAULT_STRATEGY);
    while (status == Z_OK)
        status = pump(&stream, deflate, Z_FINISH, zipped);
    if (status != Z_STREAM_END)
        bug("zlib cannot compress: %s", zError(status));
    deflateEnd(&stream);
}
