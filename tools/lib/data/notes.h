/* What a data set file records about its source files. No training depends on it. */
#pragma once

#include <cjson/cJSON.h>

typedef struct {
    char *file, *reason;
} left_out_picture;

/* Starts as {0}, and owns its strings, which are UTF-8. */
typedef struct {
    char **sources; /* each image's path inside DATA, in the file's order; or none at all */
    int source_count;
    left_out_picture *left_out;
    int left_out_count;
} source_notes;

void notes_add_source(source_notes *notes, const char *source);
void notes_add_left_out(source_notes *notes, const char *file, const char *reason);
void notes_free(source_notes *notes);

/* Names the first few on standard error, and counts the rest. */
void notes_tell_left_out(const source_notes *notes, const char *about_the_rest);

cJSON *left_out_to_json(const source_notes *notes);
char *notes_to_json_text(const source_notes *notes);

/* Free `notes` also after a failure. */
[[nodiscard]] bool notes_from_json_text(const char *text, size_t length, source_notes *notes);

/* A copy that JSON can hold: each byte that isn't part of valid UTF-8 is written as %XX. */
char *valid_utf8(const char *text);
