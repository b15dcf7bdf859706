#include "settings/settings_json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/json_fields.h"
#include "base/memory.h"
#include "base/sealed.h"
#include "settings/setting_table.h"

static double number_or(const cJSON *object, const char *name, double otherwise) {
    const double number = field_number(object, name);
    return isnan(number) ? otherwise : number;
}

static void put_setting(cJSON *object, const run_settings *settings, const setting *entry) {
    char *text = setting_print(settings, entry);
    if (setting_is_numeric(entry))
        put_number(object, entry->name, setting_number(settings, entry));
    else
        put_text(object, entry->name, text);
    free(text);
}

static bool read_setting(const cJSON *object, run_settings *settings, const setting *entry) {
    if (!field_is_set(object, entry->name))
        return true;
    if (setting_is_numeric(entry))
        return setting_set_number(settings, entry, field_number(object, entry->name)) ||
               fail("%s: %s", entry->name, failure());
    const char *text;
    if (!json_text(object, entry->name, &text))
        return false;
    if (!setting_is_text(entry) || entry->choices)
        return setting_parse(settings, entry, text);
    settings_replace_text(SETTING_FIELD(settings, entry), text);
    return true;
}

static cJSON *data_to_json(const data_facts *data) {
    cJSON *object = cJSON_CreateObject();
    put_text(object, "name", data->name);
    put_text(object, "fingerprint", data->fingerprint.text);
    if (!data->classes)
        return object;
    if (data->file)
        put_text(object, "file", data->file);
    put_number(object, "height", data->image.height);
    put_number(object, "width", data->image.width);
    put_number(object, "channels", data->image.channels);
    put_number(object, "classes", data->classes);
    put_number(object, "training", data->training);
    put_number(object, "validation", data->validation);
    put_number(object, "test", data->test);
    put(object, "photos", cJSON_CreateBool(data->photos));
    put_number(object, "chance", data->chance);
    put_number(object, "validation_trials", data->validation_trials);
    put_number(object, "held_out", data->held_out);
    put_number(object, "skipped_pictures", data->skipped_pictures);
    return object;
}

static data_facts data_from_json(const cJSON *object) {
    data_facts data = {.image = {field_integer(object, "height"), field_integer(object, "width"),
                                 field_integer(object, "channels")},
                       .classes = field_integer(object, "classes"),
                       .training = field_integer(object, "training"),
                       .validation = field_integer(object, "validation"),
                       .test = field_integer(object, "test"),
                       .photos = cJSON_IsTrue(field(object, "photos")),
                       .chance = field_number(object, "chance"),
                       .held_out = field_integer(object, "held_out"),
                       .skipped_pictures = field_integer(object, "skipped_pictures")};
    data.validation_trials = number_or(object, "validation_trials", data.validation);
    settings_replace_text(&data.name, field_text(object, "name"));
    settings_replace_text(&data.file, field_text(object, "file"));
    const char *fingerprint = field_text(object, "fingerprint");
    snprintf(data.fingerprint.text, sizeof data.fingerprint, "%s", fingerprint ? fingerprint : "");
    return data;
}

static cJSON *budget_to_json(const time_budget *budget) {
    cJSON *object = cJSON_CreateObject();
    put_number(object, "workers", budget->workers);
    cJSON *winners = budget->winner_count ? cJSON_AddObjectToObject(object, "winners") : nullptr;
    for (int i = 0; i < budget->winner_count; i++)
        put(winners, budget->winners[i].genome.text,
            cJSON_CreateDoubleArray(budget->winners[i].speed.factors, WORK_KINDS));
    put(object, "lone", cJSON_CreateDoubleArray(budget->lone.factors, WORK_KINDS));
    put(object, "search", cJSON_CreateDoubleArray(budget->search.factors, WORK_KINDS));
    put_number(object, "lone_start_seconds", budget->lone.start_seconds);
    put_number(object, "search_start_seconds", budget->search.start_seconds);
    put_number(object, "reserved_seconds", budget->reserved_seconds);
    put_number(object, "search_share", budget->search_share);
    return object;
}

machine_speed speed_from_json(const cJSON *factors, double start_seconds) {
    machine_speed speed = {.start_seconds = fmax(LEAST_JOB_SECONDS, start_seconds)};
    for (int kind = 0; kind < WORK_KINDS; kind++)
        speed.factors[kind] = cJSON_GetNumberValue(cJSON_GetArrayItem(factors, kind));
    return speed;
}

static time_budget budget_from_json(const cJSON *object) {
    const cJSON *winners = field(object, "winners"), *winner;
    time_budget budget = {
        .workers = field_integer(object, "workers"),
        .reserved_seconds = field_number(object, "reserved_seconds"),
        .search_share = field_number(object, "search_share"),
        .search =
            speed_from_json(field(object, "search"), field_number(object, "search_start_seconds")),
        .lone = speed_from_json(field(object, "lone"), field_number(object, "lone_start_seconds")),
        .winners = allocate(cJSON_GetArraySize(winners), sizeof(network_speed))};
    cJSON_ArrayForEach(winner, winners) {
        if (winner->string)
            budget.winners[budget.winner_count++] =
                (network_speed){genome_text_of(winner->string), speed_from_json(winner, NAN)};
    }
    return budget;
}

static cJSON *list_to_json(const run_settings *settings) {
    cJSON *rows = cJSON_CreateArray();
    for (int i = 0; i < settings->listed_count; i++) {
        const training_spec *spec = &settings->listed[i];
        cJSON *row = append_object(rows);
        put_text(row, "role", "listed");
        put_text(row, "genome", spec->genome.text);
        put_number(row, "seed", spec->seed);
        put_number(row, "epochs", spec->epochs);
        put_number(row, "images", spec->images);
        put_number(row, "image_size", spec->image_size);
    }
    return rows;
}

static bool read_list(const cJSON *rows, run_settings *settings) {
    settings->listed = allocate(cJSON_GetArraySize(rows), sizeof *settings->listed);
    const cJSON *row;
    cJSON_ArrayForEach(row, rows) {
        const char *name;
        if (!json_text(row, "genome", &name))
            return false;
        settings->listed[settings->listed_count++] = (training_spec){
            genome_text_of(name), field_integer(row, "seed"), field_number(row, "epochs"),
            field_integer(row, "images"), field_integer(row, "image_size")};
    }
    return true;
}

static bool read_start(const cJSON *texts, run_settings *settings) {
    settings->start = allocate(cJSON_GetArraySize(texts), sizeof *settings->start);
    const cJSON *text;
    cJSON_ArrayForEach(text, texts) {
        if (!cJSON_IsString(text))
            return fail("\"start\" must list genomes");
        settings->start[settings->start_count++] = genome_text_of(text->valuestring);
    }
    return true;
}

static void put_pair(cJSON *object, const char *name, const char *first_name, double first,
                     const char *second_name, double second) {
    if (first == 0 && second == 0)
        return;
    cJSON *pair = cJSON_AddObjectToObject(object, name);
    put_number(pair, first_name, first);
    put_number(pair, second_name, second);
}

cJSON *settings_to_json(const run_settings *settings) {
    cJSON *object = cJSON_CreateObject();
    const setting *entry;
    for (int i = 0; (entry = setting_at(i)); i++)
        put_setting(object, settings, entry);
    put_text(object, "OUT", nullptr);
    put_text(object, "RUNS", nullptr);
    put_text(object, "goal", GOAL_NAMES[settings->goal]);
    put_text(object, "experiment", settings->experiment);
    put(object, "altered_budget", cJSON_CreateBool(settings->altered_budget));
    put_text(object, "version", settings->version);
    put_text(object, "commit", settings->commit);
    put_number(object, "mathematics", settings->mathematics);
    put(object, "single_view", cJSON_CreateBool(settings->single_view));
    cJSON *start = cJSON_AddArrayToObject(object, "start");
    for (int i = 0; i < settings->start_count; i++)
        cJSON_AddItemToArray(start, cJSON_CreateString(settings->start[i].text));
    if (settings->photo_limit)
        put_number(object, "photo_limit", settings->photo_limit);
    if (settings->data.name)
        put(object, "data", data_to_json(&settings->data));
    put_pair(object, "fixed_threads", "search", settings->fixed_threads.search, "lone",
             settings->fixed_threads.lone);
    put_pair(object, "memory_limit", "parameters", (double)settings->memory_limit.parameters,
             "flops", (double)settings->memory_limit.flops);
    if (settings->time_budget.workers)
        put(object, "pace", budget_to_json(&settings->time_budget));
    if (settings->listed_count)
        put(object, "list", list_to_json(settings));
    return object;
}

static int64_t size_from_json(const cJSON *object, const char *name) {
    return (int64_t)fmin(fmax(0, field_number(object, name)), 1e18);
}

bool settings_from_json(const cJSON *object, run_settings *settings) {
    *settings = settings_empty();
    const setting *entry;
    for (int i = 0; (entry = setting_at(i)); i++)
        if (!read_setting(object, settings, entry))
            return false;
    if (!field(object, "METRIC") && settings->data_source)
        settings->metric = METRIC_TOP1;
    const char *goal;
    if (!json_text(object, "goal", &goal) || !goal_named(goal, &settings->goal))
        return fail("\"goal\" must be search, train or trainings");
    settings_replace_text(&settings->experiment, field_text(object, "experiment"));
    settings->altered_budget = cJSON_IsTrue(field(object, "altered_budget"));
    settings_replace_text(&settings->version, field_text(object, "version"));
    settings_replace_text(&settings->commit, field_text(object, "commit"));
    settings->mathematics = field_integer(object, "mathematics");
    settings->single_view = cJSON_IsTrue(field(object, "single_view"));
    settings->photo_limit = field_integer(object, "photo_limit");
    settings->data = data_from_json(field(object, "data"));
    const cJSON *threads = field(object, "fixed_threads"), *limit = field(object, "memory_limit");
    settings->fixed_threads.search = field_integer(threads, "search");
    settings->fixed_threads.lone = field_integer(threads, "lone");
    settings->memory_limit =
        (network_size){size_from_json(limit, "parameters"), size_from_json(limit, "flops")};
    settings->time_budget = budget_from_json(field(object, "pace"));
    return read_start(field(object, "start"), settings) &&
           read_list(field(object, "list"), settings);
}

/* Takes over `object`, which is nullptr after a failure. */
static bool take_settings(const char *path, cJSON *object, run_settings *settings) {
    *settings = settings_empty();
    const bool valid =
        object && (settings_from_json(object, settings) || fail("%s: %s", path, failure()));
    cJSON_Delete(object);
    if (!valid)
        settings_free(settings);
    return valid;
}

bool settings_read(const char *path, run_settings *settings) {
    return take_settings(path, sealed_read(path), settings);
}

bool settings_read_unsealed(const char *path, run_settings *settings) {
    cJSON *object = json_read(path);
    if (object && field_integer(object, "format") != RUN_FORMAT) {
        fail("%s has the format of another release of crow-nas", path);
        cJSON_Delete(object);
        object = nullptr;
    }
    return take_settings(path, object, settings);
}

bool settings_write(const char *path, const run_settings *settings) {
    cJSON *object = settings_to_json(settings);
    const bool written = sealed_write_if_changed(path, object);
    cJSON_Delete(object);
    return written;
}

digest settings_ending_key(const run_settings *settings, int iterations, int evaluations) {
    cJSON *facts = cJSON_CreateObject();
    put_setting(facts, settings, setting_named("ITERATIONS"));
    put_setting(facts, settings, setting_named("TRAININGS"));
    put_setting(facts, settings, setting_named("TIME"));
    put(facts, "list", settings->listed_count ? list_to_json(settings) : nullptr);
    put_number(facts, "iterations", iterations);
    put_number(facts, "evaluations", evaluations);
    char *text = cJSON_PrintUnformatted(facts);
    if (!text)
        die("out of memory");
    const digest key = digest_of(text, strlen(text));
    free(text);
    cJSON_Delete(facts);
    return key;
}
