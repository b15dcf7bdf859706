#include "base/members.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/json_fields.h"
#include "base/memory.h"

char *text_copy(const char *text) {
    return text ? memcpy(allocate(strlen(text) + 1, 1), text, strlen(text) + 1) : nullptr;
}

static bool is_text(const member *each) {
    return each->kind == MEMBER_TEXT || each->kind == MEMBER_LETTERS;
}

/* nullptr where it is absent. */
static const char *text_in(const void *source, const member *each) {
    const void *value = (const char *)source + each->offset;
    if (each->kind == MEMBER_TEXT)
        return *(char *const *)value;
    return *(const char *)value ? value : nullptr;
}

static double number_in(const void *source, const member *each) {
    const void *value = (const char *)source + each->offset;
    if (each->kind == MEMBER_NUMBER)
        return *(const double *)value;
    return each->kind == MEMBER_INTEGER ? *(const int *)value : *(const bool *)value;
}

static void set_text(void *target, const member *each, const char *text) {
    void *value = (char *)target + each->offset;
    if (each->kind == MEMBER_TEXT)
        *(char **)value = text_copy(text);
    else
        *(char *)mempcpy(value, text ? text : "", text ? strnlen(text, each->size - 1) : 0) = '\0';
}

static bool is_integer(double number) {
    return fabs(number) <= INT_MAX && number == trunc(number);
}

static void set_number(void *target, const member *each, double number) {
    void *value = (char *)target + each->offset;
    if (each->kind == MEMBER_NUMBER)
        *(double *)value = number;
    else if (each->kind == MEMBER_INTEGER)
        *(int *)value = is_integer(number) ? (int)number : 0;
    else
        *(bool *)value = number == 1;
}

void members_to_json(const member *members, const void *source, cJSON *object, absent_style style) {
    for (const member *each = members; each->name; each++) {
        const bool absent =
            is_text(each) ? !text_in(source, each) : !isfinite(number_in(source, each));
        const bool zero = !is_text(each) && number_in(source, each) == 0;
        if ((absent && style != ABSENT_AS_NULL) || (zero && style == ZERO_LEFT_OUT))
            continue;
        if (is_text(each))
            put_text(object, each->name, text_in(source, each));
        else if (each->kind == MEMBER_FLAG)
            put(object, each->name, cJSON_CreateBool(number_in(source, each) == 1));
        else
            put_number(object, each->name, number_in(source, each));
    }
}

/* The field `name`, from `first` up to but without `end`. */
static const cJSON *json_field_among(const cJSON *first, const cJSON *end, const char *name) {
    for (; first != end; first = first->next)
        if (*first->string == *name && strcmp(first->string, name) == 0)
            return first;
    return nullptr;
}

void members_from_json(const member *members, void *target, const cJSON *object) {
    /* Fields are written in the members' order, so each search starts behind the last find. */
    const cJSON *first = cJSON_IsObject(object) ? object->child : nullptr, *next = first;
    for (const member *each = members; each->name; each++) {
        const cJSON *value = json_field_among(next, nullptr, each->name);
        if (!value)
            value = json_field_among(first, next, each->name);
        next = value ? value->next : next;
        if (is_text(each))
            set_text(target, each, cJSON_GetStringValue(value));
        else
            set_number(target, each,
                       each->kind == MEMBER_FLAG ? cJSON_IsTrue(value)
                                                 : cJSON_GetNumberValue(value));
    }
}

static void write_cell(FILE *stream, const member *each, const void *source) {
    if (is_text(each) && text_in(source, each))
        csv_put_text(stream, text_in(source, each));
    else if (!is_text(each) && isfinite(number_in(source, each)))
        fprintf(stream, "%.15g", number_in(source, each) + 0.0); /* never -0 */
}

bool members_write_csv(const member *members, const void *rows, int count, size_t size,
                       const char *path) {
    output out;
    if (!output_open(&out, path))
        return false;
    for (const member *each = members; each->name; each++)
        fprintf(out.stream, "%s%c", each->name, each[1].name ? ',' : '\n');
    for (int row = 0; row < count; row++)
        for (const member *each = members; each->name; each++) {
            write_cell(out.stream, each, (const char *)rows + row * size);
            fputc(each[1].name ? ',' : '\n', out.stream);
        }
    return output_commit(&out);
}

bool members_from_csv(const member *members, void *target, const csv_table *table, int row,
                      const int *columns) {
    for (const member *each = members; each->name; each++, columns++) {
        const char *cell = csv_text(table, row, *columns);
        double number = NAN;
        if (is_text(each)) {
            set_text(target, each, *cell ? cell : nullptr);
            continue;
        }
        if (*cell && !csv_number(table, row, *columns, &number))
            return false;
        if (each->kind == MEMBER_INTEGER && *columns >= 0 && !is_integer(number))
            return fail("%s, line %d: %s should be a whole number", table->name,
                        table->rows[row].line, each->name);
        set_number(target, each, number);
    }
    return true;
}

void members_free(const member *members, void *target) {
    for (const member *each = members; each->name; each++)
        if (each->kind == MEMBER_TEXT) {
            char **text = (void *)((char *)target + each->offset);
            free(*text);
            *text = nullptr;
        }
}

void members_free_rows(const member *members, void *rows, int count, size_t size) {
    for (int row = 0; rows && row < count; row++)
        members_free(members, (char *)rows + row * size);
    free(rows);
}

int *members_find_columns(const member *members, const char *const *needed, csv_table *table) {
    int count = 0, needed_count = 0;
    while (members[count].name)
        count++;
    while (needed[needed_count])
        needed_count++;
    int *columns = allocate(count + needed_count, sizeof *columns);
    if (!csv_find_header(table, needed, needed_count, columns)) {
        free(columns);
        return nullptr;
    }
    for (int i = 0; i < count; i++)
        columns[i] = csv_column(table, members[i].name);
    return columns;
}

void *members_read_csv(const member *members, const char *const *needed, size_t size,
                       const char *path, int *count) {
    csv_table table;
    *count = 0;
    if (!csv_read(&table, path))
        return nullptr;
    int *columns = members_find_columns(members, needed, &table);
    char *rows = allocate(table.row_count, size);
    bool valid = columns;
    for (int row = 0; valid && row < table.row_count; row++)
        valid = members_from_csv(members, rows + row * size, &table, row, columns);
    if (valid)
        *count = table.row_count;
    else
        members_free_rows(members, rows, table.row_count, size);
    free(columns);
    csv_release(&table);
    return valid ? rows : nullptr;
}
