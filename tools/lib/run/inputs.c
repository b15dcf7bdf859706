#include "run/inputs.h"

#include <stdlib.h>
#include <string.h>

#include "base/csv.h"
#include "base/file.h"
#include "base/integers.h"
#include "base/memory.h"
#include "data/import.h"
#include "data/known.h"
#include "job/held_out.h"
#include "run/history_row.h"
#include "settings/layout.h"
#include "settings/setting_table.h"

/* Classes are uneven where the largest has so many times the images of the smallest. */
constexpr double UNEVEN_RATIO = 1.5;

/* Larger pictures pay only where there is time to train on them. */
static int photo_limit(double seconds) {
    return seconds >= 4 * 3600 ? 128 : seconds >= 3600 ? 96 : DEFAULT_MAX_PHOTO_SIDE;
}

static bool has_uneven_classes(const dataset *data) {
    int *counts = allocate(data->classes, sizeof *counts), most = 0, fewest = INT_MAX;
    for (int i = 0; i < data->test.first; i++)
        counts[data->labels[i]]++;
    for (int c = 0; c < data->classes; c++) {
        most = counts[c] > most ? counts[c] : most;
        fewest = counts[c] ? smaller(fewest, counts[c]) : fewest;
    }
    free(counts);
    return most >= UNEVEN_RATIO * fewest;
}

/* A run that resumes keeps all this as it was. The paper's experiments measure top-1, and their
 * models learn from every validation image. */
static void describe(run_settings *settings, const dataset *data) {
    if (!settings->metric && !settings->evaluate)
        settings->metric =
            !settings->experiment && has_uneven_classes(data) ? METRIC_BALANCED : METRIC_TOP1;
    data_facts *facts = &settings->data;
    facts->image = data->image;
    facts->classes = data->classes;
    facts->training = data->training.count;
    facts->validation = data->validation.count;
    facts->test = data->test.count;
    facts->photos = data->photos;
    const bool balanced = settings->metric == METRIC_BALANCED;
    const validation_facts validation = validation_facts_of(data, balanced);
    facts->chance = validation.chance;
    facts->validation_trials = validation.trials;
    facts->held_out = settings->experiment ? 0 : held_out_count(data, balanced);
}

static bool count_skipped(data_facts *facts, const dataset *data) {
    source_notes notes = {0};
    const bool read = dataset_read_notes(data, &notes);
    facts->skipped_pictures = notes.left_out_count;
    notes_free(&notes);
    return read;
}

bool inputs_attach_data(run_settings *settings) {
    const char *source = settings->data_source;
    const bool resumes = *settings->data.fingerprint.text, is_path = !known_set_named(source);
    if (!settings->photo_limit)
        settings->photo_limit = photo_limit(settings->time);
    const import_request request = {.data = source,
                                    .data_dir = settings->data_dir,
                                    .server = settings->data_server,
                                    .cache = settings->cache,
                                    .seed = settings->split_seed,
                                    .side = value_or(settings->photo_size, 0),
                                    .max_side = settings->photo_limit,
                                    .mirrors = settings->mirrors,
                                    .labels = settings->labels,
                                    .resumes = resumes ? settings->data.fingerprint.text : nullptr};
    dataset data = {0};
    char *file = import_data(&request, &data);
    if (!file && resumes && is_path && !file_exists(source))
        fail("%s, the data of this run, is gone; if it has moved, give DATA=its new place", source);
    const bool attached = file &&
                          settings_note_source(settings, "DATA", source, data.fingerprint) &&
                          count_skipped(&settings->data, &data);
    if (attached && !resumes)
        describe(settings, &data);
    dataset_close(&data);
    free(settings->data.file);
    settings->data.file = file;
    if (is_path) /* so that the run can go on from any folder */
        settings_replace_text(&settings->data_source, path_absolute(source).text);
    return attached;
}

/* Each crow's memory in its last row. `memories` has room for MAX_FLOCK. */
static bool read_final_memories(const char *folder, genome_text *memories, int *count) {
    if (!file_exists(path_of("%s/" SUMMARY_FILE, folder).text))
        return fail("FROM=%s is not a finished run: it has no " SUMMARY_FILE, folder);
    const file_path path = path_of("%s/" HISTORY_FILE, folder);
    history_rows history;
    bool cut;
    if (!history_csv_read(path.text, &history, &cut))
        return false;
    bool valid = (history.count && !cut) || fail("%s is cut", path.text);
    for (int i = 0; valid && i < history.count; i++) {
        const history_row *row = &history.rows[i];
        valid = (row->crow >= 0 && row->crow <= *count && row->crow < MAX_FLOCK) ||
                fail("%s has crows out of order", path.text);
        if (valid) {
            memories[row->crow] = genome_text_of(row->memory ? row->memory : "");
            *count += row->crow == *count;
        }
    }
    history_rows_free(&history);
    return valid;
}

bool inputs_attach_start(run_settings *settings, bool resumes) {
    genome_text *start = allocate(MAX_FLOCK, sizeof *start);
    int count = 0;
    const bool read = read_final_memories(settings->from, start, &count);
    bool same = count == settings->start_count;
    for (int i = 0; same && i < count; i++)
        same = strcmp(start[i].text, settings->start[i].text) == 0;
    free(settings->start);
    settings->start = start;
    settings->start_count = count;
    return read && (same || !resumes ||
                    fail("FROM=%s does not hold the flock that this run began with; leave it out, "
                         "or choose another OUT",
                         settings->from));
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

/* A row is trained as a candidate of a run that has the row's values for its settings. */
static bool read_listed(run_context *row_run, const csv_table *list, const int *columns, int line) {
    for (int i = 0; i < COUNT_OF(LIST_COLUMNS); i++) {
        const setting *entry = setting_named(LIST_COLUMNS[i].setting);
        double value;
        if (!*csv_text(list, line, columns[i]))
            continue;
        if (!csv_number(list, line, columns[i], &value))
            return false;
        if (!setting_set_number(&row_run->setting, entry, value))
            return fail("%s, line %d: %s=%.15g: %s", list->name, list->rows[line].line, entry->name,
                        value, failure());
    }
    return true;
}

bool inputs_attach_list(run_context *run) {
    run_settings *settings = &run->setting;
    csv_table list;
    if (!csv_read(&list, settings->list))
        return false;
    int column, columns[COUNT_OF(LIST_COLUMNS)] = {0};
    bool valid = csv_find_header(&list, NAMES("genome"), 1, &column) &&
                 find_list_columns(&list, columns) &&
                 (list.row_count || fail("%s lists no genome", list.name));
    settings->listed = reallocate(settings->listed, list.row_count + 1, sizeof *settings->listed);
    settings->listed_count = 0;
    for (int line = 0; valid && line < list.row_count; line++) {
        run_context row_run = *run;
        valid = read_listed(&row_run, &list, columns, line);
        training_spec *spec = &settings->listed[settings->listed_count++];
        *spec = run_candidate_spec(&row_run, csv_text(&list, line, column));
        training wanted;
        valid = valid && (run_plan_training(run, spec, &wanted) ||
                          fail("%s, line %d: %s", list.name, list.rows[line].line, failure()));
    }
    csv_release(&list);
    return valid;
}
