#include "settings/fields.h"

#include <math.h>

#include "base/csv.h"
#include "base/file.h"

void put_interval(cJSON *object, const char *name, interval range) {
    const double ends[] = {range.low, range.high};
    put(object, name, isfinite(range.low) ? cJSON_CreateDoubleArray(ends, 2) : nullptr);
}

static void write_cell(FILE *stream, const cJSON *value) {
    if (cJSON_IsString(value))
        csv_put_text(stream, value->valuestring);
    else if (cJSON_IsNumber(value) && value->valuedouble == value->valueint)
        fprintf(stream, "%d", value->valueint);
    else if (cJSON_IsNumber(value))
        fprintf(stream, "%.15g", value->valuedouble);
}

bool rows_write(const char *path, const cJSON *rows, const char *const *names) {
    output out;
    if (!output_open(&out, path))
        return false;
    for (const char *const *name = names; *name; name++)
        fprintf(out.stream, "%s%c", *name, name[1] ? ',' : '\n');
    for (const cJSON *row = rows->child; row; row = row->next)
        for (const char *const *name = names; *name; name++) {
            write_cell(out.stream, field(row, *name));
            fputc(name[1] ? ',' : '\n', out.stream);
        }
    return output_commit(&out);
}
