#include "data/finder.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/memory.h"
#include "data/pictures.h"

/* A file's key from its start, or from one of its slashes on. */
struct path_ending {
    const char *text;
    int file;
};

char *finder_plain_path(const char *name) {
    char *path = allocate(strlen(name) + 1, 1), *end = path;
    for (const char *next = name; *next; next++) {
        const bool after_slash = end > path && end[-1] == '/';
        if ((end == path || after_slash) && *next == '.' && (next[1] == '/' || next[1] == '\\'))
            next++;
        else if (!after_slash || (*next != '/' && *next != '\\'))
            *end++ = (char)(*next == '\\' ? '/' : *next);
    }
    return path;
}

static char *key_of(const char *path) {
    char *key = span_composed(span_of(path + strspn(path, "/")));
    if (has_picture_name(key))
        *strrchr(key, '.') = '\0';
    for (char *letter = key; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    char *name = basename(key);
    size_t zeros = 0;
    while (name[zeros] == '0' && isdigit((unsigned char)name[zeros + 1]))
        zeros++;
    memmove(name, name + zeros, strlen(name + zeros) + 1);
    return key;
}

static const char *next_step(const char *path) {
    const char *slash = strchr(path, '/');
    return slash ? slash + 1 : nullptr;
}

static int by_text(const void *first, const void *second) {
    const struct path_ending *a = first, *b = second;
    const int order = strcmp(a->text, b->text);
    return order ? order : a->file - b->file;
}

static void list_endings(finder *index) {
    const tree *files = index->files;
    index->keys = allocate(files->count, sizeof(char *));
    size_t room = 0;
    for (int i = 0; i < files->count; i++) {
        index->keys[i] =
            has_picture_name(files->files[i].path) ? key_of(files->files[i].path) : nullptr;
        for (const char *step = index->keys[i]; step; step = next_step(step))
            room++;
    }
    index->endings = allocate(room, sizeof *index->endings);
    for (int i = 0; i < files->count; i++)
        for (const char *step = index->keys[i]; step; step = next_step(step))
            index->endings[index->count++] = (struct path_ending){step, i};
    qsort(index->endings, index->count, sizeof *index->endings, by_text);
}

static size_t first_ending_from(const finder *index, const char *text) {
    size_t low = 0, high = index->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (strcmp(index->endings[middle].text, text) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

typedef struct {
    const char *name; /* the last step, as the list has it */
    bool (*suits)(const char *path, const void *context);
    const void *context;
    int best, rival, best_fit;
} contest;

/* The right folder counts most, and then the spelling. */
static void consider(contest *found, const tree *files, int file) {
    const char *path = files->files[file].path, *name = basename(path);
    const size_t length = strlen(found->name);
    const bool spelt_alike = strncmp(name, found->name, length) == 0 && strchr(".", name[length]);
    const int fit = 2 * found->suits(path, found->context) + spelt_alike;
    if (fit > found->best_fit)
        *found = (contest){found->name, found->suits, found->context, file, -1, fit};
    else if (fit == found->best_fit)
        found->rival = file;
}

/* A list from another machine may have further folders before the whole path that we know. */
static void search(finder *index, const char *path, contest *found) {
    if (!index->endings)
        list_endings(index);
    char *key = key_of(path);
    for (const char *step = key; step && found->best < 0; step = next_step(step))
        for (size_t i = first_ending_from(index, step);
             i < index->count && strcmp(index->endings[i].text, step) == 0; i++)
            if (step == key || index->endings[i].text == index->keys[index->endings[i].file])
                consider(found, index->files, index->endings[i].file);
    free(key);
}

bool finder_find(finder *index, span folder, const char *name,
                 bool (*suits)(const char *path, const void *context), const void *context,
                 int *file) {
    char *path = finder_plain_path(name);
    char *beside = text_format("%.*s%s", SPAN_ARGUMENTS(folder), path),
         *above = text_format("../%s", path);
    contest found = {basename(path), suits, context, tree_find(index->files, beside), -1, -1};
    if (found.best < 0)
        search(index, path, &found);
    *file = found.best < 0 ? tree_find(index->files, above) : found.best;
    free(above);
    free(beside);
    free(path);
    return found.rival < 0 ||
           fail("'%s' could be %s or %s; write its path in full", name,
                index->files->files[found.best].path, index->files->files[found.rival].path);
}

void finder_free(finder *index) {
    for (int i = 0; index->keys && i < index->files->count; i++)
        free(index->keys[i]);
    free(index->keys);
    free(index->endings);
}
