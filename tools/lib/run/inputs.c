#include "run/inputs.h"

#include <stdlib.h>
#include <string.h>

#include "base/csv.h"
#include "base/file.h"
#include "base/memory.h"
#include "data/import.h"
#include "data/known.h"
#include "job/job.h"
#include "settings/setting_table.h"
#include "settings/settings.h"

/* Larger pictures pay only where there is time to train on them. */
static int photo_limit(double seconds) {
    return seconds >= 4 * 3600 ? 128 : seconds >= 3600 ? 96 : DEFAULT_MAX_PHOTO_SIDE;
}

/* What always naming the commonest class would score. */
static double chance_of(const dataset *data) {
    int *counts = allocate(data->classes, sizeof *counts), most = 0;
    for (int i = 0; i < data->validation.count; i++) {
        const int count = ++counts[data->labels[data->validation.first + i]];
        most = count > most ? count : most;
    }
    free(counts);
    return (double)most / data->validation.count;
}

static cJSON *describe(const dataset *data, const char *source, const char *file) {
    cJSON *about = cJSON_CreateObject(), *facts = dataset_describe(data),
          *notes = dataset_notes(data);
    put_text(about, "name", path_name(source).text);
    put_text(about, "fingerprint", data->fingerprint.text);
    put_text(about, "file", file);
    put_fields(about, facts,
               NAMES("height", "width", "channels", "classes", "training", "validation", "test",
                     "photos"));
    put_number(about, "chance", chance_of(data));
    put_number(about, "skipped_pictures", cJSON_GetArraySize(field(notes, "left_out")));
    cJSON_Delete(facts);
    cJSON_Delete(notes);
    return about;
}

bool inputs_attach_data(cJSON *settings, dataset *data) {
    settle_number(settings, "photo_limit", photo_limit(field_number(settings, "TIME")));
    const import_request request = {.data = field_text(settings, "DATA"),
                                    .data_dir = field_text(settings, "DATA_DIR"),
                                    .server = field_text(settings, "DATA_SERVER"),
                                    .cache = field_text(settings, "CACHE"),
                                    .seed = field_integer(settings, "SPLIT_SEED"),
                                    .side = field_integer(settings, "PHOTO_SIZE"),
                                    .max_side = field_integer(settings, "photo_limit"),
                                    .mirrors = field_is(settings, "MIRRORS", "yes") ? MIRRORS_YES
                                               : field_is(settings, "MIRRORS", "no")
                                                   ? MIRRORS_NO
                                                   : MIRRORS_AUTO};
    char *file = import_data(&request, data);
    const bool attached =
        file && settings_describe_data(settings, "DATA", describe(data, request.data, file));
    free(file);
    if (!known_set_named(request.data)) /* so that the run can go on from any folder */
        put_text(settings, "DATA", path_absolute(request.data).text);
    return attached;
}

/* Each crow's memory in its last row. */
static cJSON *final_memories(const char *folder) {
    static const char *const names[] = {"crow", "memory"};
    int columns[COUNT_OF(names)];
    csv_table history;
    if (!file_exists(path_of("%s/" SUMMARY_FILE, folder).text)) {
        fail("FROM=%s is not a finished run: it has no " SUMMARY_FILE, folder);
        return nullptr;
    }
    if (!csv_read(&history, path_of("%s/" HISTORY_FILE, folder).text))
        return nullptr;
    bool valid = csv_find_header(&history, names, COUNT_OF(names), columns) &&
                 ((history.row_count && !history.ends_mid_line) || fail("%s is cut", history.name));
    const char **memories = allocate(MAX_FLOCK, sizeof *memories);
    int count = 0;
    for (int row = 0; valid && row < history.row_count; row++) {
        double bird;
        valid = csv_number(&history, row, columns[0], &bird) &&
                ((bird >= 0 && bird <= count && bird < MAX_FLOCK) ||
                 fail("%s has crows out of order", history.name));
        if (valid) {
            memories[(int)bird] = csv_text(&history, row, columns[1]);
            count += (int)bird == count;
        }
    }
    cJSON *start = valid ? cJSON_CreateStringArray(memories, count) : nullptr;
    free(memories);
    csv_release(&history);
    return start;
}

bool inputs_attach_start(cJSON *settings) {
    cJSON *start = final_memories(field_text(settings, "FROM"));
    if (!start)
        return false;
    const bool same =
        !field(settings, "start") || cJSON_Compare(start, field(settings, "start"), true);
    put(settings, "start", start);
    return same || fail("FROM=%s does not hold the flock that this run began with; leave it out, "
                        "or choose another OUT",
                        field_text(settings, "FROM"));
}

static const struct {
    const char *setting, *field;
} LIST_COLUMNS[] = {
    {"EPOCHS", "epochs"}, {"SUBSET", "images"}, {"IMAGE_SIZE", "image_size"}, {"SEED", "seed"}};

/* Each goes by its setting's name or by that in trainings.csv. Other columns are passed over, so a
 * misspelled one would silently train with the default. */
static bool find_list_columns(const csv_table *list, int *columns) {
    for (int i = 0; i < COUNT_OF(LIST_COLUMNS); i++) {
        const setting *entry = setting_named(LIST_COLUMNS[i].setting);
        columns[i] = csv_column(list, entry->name);
        if (columns[i] < 0)
            columns[i] = csv_column(list, LIST_COLUMNS[i].field);
        for (int other = 0; columns[i] < 0 && other < list->header.cell_count; other++)
            if (setting_is_misspelled_as(entry, csv_column_name(list, other)))
                return fail("%s has a column '%s'; name it '%s', or something less like that",
                            list->name, csv_column_name(list, other), LIST_COLUMNS[i].field);
    }
    return true;
}

static bool read_listed(const run_context *run, const csv_table *list, const int *columns, int line,
                        cJSON *row) {
    for (int i = 0; i < COUNT_OF(LIST_COLUMNS); i++) {
        const setting *entry = setting_named(LIST_COLUMNS[i].setting);
        const int column = columns[i];
        double value;
        if (!*csv_text(list, line, column))
            continue;
        if (!csv_number(list, line, column, &value))
            return false;
        cJSON *checked = setting_parse(entry, path_of("%.15g", value).text);
        if (!checked)
            return fail("%s, line %d: %s", list->name, list->rows[line].line, failure());
        put(row, LIST_COLUMNS[i].field, checked);
    }
    row_limit_to_data(run, row);
    training wanted;
    return row_training(run, row, &wanted) ||
           fail("%s, line %d: %s", list->name, list->rows[line].line, failure());
}

bool inputs_attach_list(run_context *run) {
    csv_table list;
    if (!csv_read(&list, run_text(run, "LIST")))
        return false;
    int column, columns[COUNT_OF(LIST_COLUMNS)] = {0};
    bool valid = csv_find_header(&list, NAMES("genome"), 1, &column) &&
                 find_list_columns(&list, columns) &&
                 (list.row_count || fail("%s lists no genome", list.name));
    cJSON *rows = cJSON_CreateArray();
    for (int line = 0; valid && line < list.row_count; line++) {
        cJSON *row = row_for(run, "listed", csv_text(&list, line, column));
        cJSON_AddItemToArray(rows, row);
        valid = read_listed(run, &list, columns, line, row);
    }
    put(run->settings, "list", rows);
    csv_release(&list);
    return valid;
}
