/* A table of a struct's members, from which its JSON and CSV readers and writers all work. The
 * compiler takes each member's kind from its type. An absent number is NaN, and an absent text is
 * nullptr or empty. */
#pragma once

#include <stddef.h>

#include "base/csv.h"
#include "base/json.h"

typedef enum {
    MEMBER_TEXT,    /* a string that the struct owns; one that is only written may be borrowed */
    MEMBER_LETTERS, /* an array of char, to which a longer text is cut */
    MEMBER_NUMBER,
    MEMBER_INTEGER,
    MEMBER_FLAG,
} member_kind;

/* A table ends with an empty one. */
typedef struct {
    const char *name;
    size_t offset, size;
    member_kind kind;
} member;

// clang-format off
#define MEMBER_AS(name, type, path) {name, offsetof(type, path), sizeof((type *)0)->path, \
    _Generic(&((type *)0)->path, char **: MEMBER_TEXT, const char **: MEMBER_TEXT,         \
        double *: MEMBER_NUMBER, int *: MEMBER_INTEGER, bool *: MEMBER_FLAG,               \
        char (*)[sizeof((type *)0)->path]: MEMBER_LETTERS)}
// clang-format on
#define MEMBER(type, path) MEMBER_AS(#path, type, path)

typedef enum {
    ABSENT_AS_NULL,
    ABSENT_LEFT_OUT,
    ZERO_LEFT_OUT, /* and false, beside what is absent */
} absent_style;

void members_to_json(const member *members, const void *source, cJSON *object, absent_style style);

/* A field that is missing or of another type is absent. */
void members_from_json(const member *members, void *target, const cJSON *object);

/* Writes a header, and a line for each of `count` structs that lie `size` bytes apart. */
[[nodiscard]] bool members_write_csv(const member *members, const void *rows, int count,
                                     size_t size, const char *path);

/* `columns` has each member's place in the table, or -1. Fails, naming the line, on a cell that is
 * not of its member's kind; free `target` also then. */
[[nodiscard]] bool members_from_csv(const member *members, void *target, const csv_table *table,
                                    int row, const int *columns);

/* Each member's place in a table whose header is the first row that has all the `needed` names,
 * in a new array. `needed` ends with nullptr. Gives nullptr where there is no such row. */
[[nodiscard]] int *members_find_columns(const member *members, const char *const *needed,
                                        csv_table *table);

/* A new array with a struct of `size` bytes for each line of the file, or nullptr on a failure. */
[[nodiscard]] void *members_read_csv(const member *members, const char *const *needed, size_t size,
                                     const char *path, int *count);

void members_free(const member *members, void *target);

/* Frees each of the structs, and then their array. */
void members_free_rows(const member *members, void *rows, int count, size_t size);

/* A new string, or nullptr for nullptr. */
char *text_copy(const char *text);
