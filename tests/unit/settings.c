#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/sealed.h"
#include "settings/given.h"
#include "settings/setting_table.h"
#include "settings/settings_json.h"
#include "support/unit.h"

static run_settings typed(const char *const *assignments) {
    run_settings settings = settings_empty();
    for (; *assignments; assignments++)
        assert_true(settings_assign(&settings, *assignments));
    return settings;
}

#define TYPED(...) typed((const char *const[]){__VA_ARGS__, nullptr})

static void values_read_as_people_type_them(void **) {
    run_settings settings =
        TYPED("TIME=1h30m", "CHECKPOINT=1.5M", "MAX_PARAMETERS=0.5M", "MAX_FLOPS=1e12", "SUBSET=5k",
              "NODES=3, 4 ,5", "METHOD=GA,bcsa-DFL", "PRECISION=fp32", "PRECISION=auto",
              "DATA=auto", "EPOCHS=", "BACKEND=Torch", "SPACE=WIDE", "MIRRORS=no");
    assert_close(settings.time, 5400, 0);
    assert_close(settings.checkpoint, 90, 0);
    assert_close(settings.max_parameters, 5e5, 0);
    assert_close(settings.max_flops, 1e12, 0);
    assert_int_equal(settings.subset, 5000);
    assert_int_equal(settings.nodes.count, 3);
    assert_memory_equal(settings.nodes.values, ((int[]){3, 4, 5}), 3 * sizeof(int));
    assert_int_equal(settings.methods.count, 2);
    assert_string_equal(method_name(settings.methods.values[1]), "bcsa-dfl");
    assert_int_equal(settings.precision, PRECISION_AUTO);
    assert_string_equal(settings.data_source, "auto");
    assert_true(isnan(settings.epochs));
    assert_int_equal(settings.backend, BACKEND_TORCH);
    assert_string_equal(settings.space, "wide");
    assert_int_equal(settings.mirrors, MIRRORS_NO);
    assert_int_equal(settings.flock, UNSET);
    settings_free(&settings);
}

static void wrong_values_are_refused_by_name(void **) {
    const char *const cases[][2] = {
        {"TIME", "10"},      {"TIME", "m"},           {"TIME", "1h-5m"}, {"TIME", "infs"},
        {"FLOCK", "2.5"},    {"FLOCK", "0"},          {"FLOCK", "k"},    {"FLOCK", "nan"},
        {"FLOCK", "2kk"},    {"SUBSET", "5,000"},     {"NODES", ","},    {"NODES", "3;4"},
        {"METHOD", "ga,ga"}, {"BACKEND", "cpu,cuda"}, {"BACKEND", "cp"}, {"EPOCHS", "0"},
    };
    run_settings settings = settings_empty();
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_false(setting_parse(&settings, setting_named(cases[i][0]), cases[i][1]));
        assert_ptr_equal(strstr(failure(), cases[i][0]), failure());
    }
}

static void only_a_near_name_is_suggested(void **) {
    const char *const near[][2] = {
        {"ITERATONS", "ITERATIONS"}, {"flock", "FLOCK"}, {"EPOCH", "EPOCHS"},
        {"FLOPS", "MAX_FLOPS"},      {"GPU", "GPUS"},    {"TIEM", "TIME"},
        {"BATCH_SIZE", "BATCH"}};
    for (int i = 0; i < COUNT_OF(near); i++) {
        assert_null(setting_named(near[i][0]));
        char *ending = text_format("did you mean %s?", near[i][1]);
        assert_non_null(strstr(failure(), ending));
        free(ending);
    }
    const char *const far[] = {"MODEL", "INPUT", "LR", "X", "OPTIMIZER", "NETWORKS_TO_TRY"};
    for (int i = 0; i < COUNT_OF(far); i++) {
        assert_null(setting_named(far[i]));
        assert_null(strstr(failure(), "did you mean"));
    }
}

static void every_default_is_valid(void **) {
    run_settings given = settings_empty(), settings = settings_empty();
    assert_true(settings_merge(&settings, &given, false));
    const setting *entry;
    for (int i = 0; (entry = setting_at(i)); i++)
        assert_int_equal(setting_is_set(&settings, entry), entry->fallback != nullptr);
    settings_free(&settings);
}

static void set_to_some_value(run_settings *settings, const setting *entry) {
    char *highest = text_format("%.0f", entry->highest);
    const char *text = entry->choices                 ? entry->choices[2]
                       : entry->type == TYPE_METHODS  ? "local,ga"
                       : entry->type == TYPE_DURATION ? "2m"
                       : setting_is_text(entry)       ? "/a \"b\""
                                                      : highest;
    assert_true(setting_parse(settings, entry, text));
    free(highest);
}

/* A row with the wrong offset or type would set a neighbour too, or lose its own value. */
static void each_setting_alone_comes_back_from_json(void **) {
    const setting *entry, *other;
    for (int i = 0; (entry = setting_at(i)); i++) {
        run_settings settings = settings_empty(), read;
        set_to_some_value(&settings, entry);
        cJSON *object = settings_to_json(&settings);
        assert_true(settings_from_json(object, &read));
        const bool stored = strcmp(entry->name, "OUT") != 0 && strcmp(entry->name, "RUNS") != 0;
        for (int j = 0; (other = setting_at(j)); j++)
            assert_int_equal(setting_is_set(&read, other), other == entry && stored);
        assert_int_equal(setting_is_equal(&settings, &read, entry), stored);
        cJSON_Delete(object);
        settings_free(&settings);
        settings_free(&read);
    }
}

static void a_stored_value_of_the_wrong_kind_is_named(void **) {
    const char *const cases[][2] = {{"FLOCK", "\"many\""},  {"FLOCK", "1e99"},
                                    {"SEED", "0.5"},        {"NODES", "[3]"},
                                    {"BACKEND", "\"tpu\""}, {"start", "[1]"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char *text = text_format("{\"goal\": \"search\", \"%s\": %s}", cases[i][0], cases[i][1]);
        cJSON *object = cJSON_Parse(text);
        run_settings read;
        assert_false(settings_from_json(object, &read));
        assert_non_null(strstr(failure(), cases[i][0]));
        settings_free(&read);
        cJSON_Delete(object);
        free(text);
    }
}

static void no_changed_bit_and_no_cut_passes_a_seal(void **) {
    char path[] = "/tmp/crow-sealed-XXXXXX";
    close(mkstemp(path));
    cJSON *object = cJSON_Parse("{\"accuracy\": 0.75, \"list\": [1, \"two\"]}");
    assert_true(sealed_write(path, object));
    size_t size;
    char *bytes = file_read(path, &size);
    unlink(path);
    cJSON *read = sealed_from_bytes(path, bytes, size);
    assert_true(cJSON_Compare(object, read, true));
    for (size_t bit = 0; bit < 8 * size; bit++) {
        assert_null(sealed_from_bytes(path, bytes, bit / 8));
        ((unsigned char *)bytes)[bit / 8] ^= 1u << bit % 8;
        assert_null(sealed_from_bytes(path, bytes, size));
        ((unsigned char *)bytes)[bit / 8] ^= 1u << bit % 8;
    }
    free(bytes);
    cJSON_Delete(read);
    cJSON_Delete(object);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_read_as_people_type_them),
        cmocka_unit_test(wrong_values_are_refused_by_name),
        cmocka_unit_test(only_a_near_name_is_suggested),
        cmocka_unit_test(every_default_is_valid),
        cmocka_unit_test(each_setting_alone_comes_back_from_json),
        cmocka_unit_test(a_stored_value_of_the_wrong_kind_is_named),
        cmocka_unit_test(no_changed_bit_and_no_cut_passes_a_seal),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
