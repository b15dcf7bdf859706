#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/sealed.h"
#include "settings/setting_table.h"
#include "settings/settings.h"

#include <cmocka.h>

static void values_read_as_people_type_them(void **state) {
    (void)state;
    const char *const cases[][3] = {
        {"TIME", "1h30m", "5400"},
        {"TIME", "1.5M", "90"},
        {"MAX_PARAMETERS", "0.5M", "500000"},
        {"MAX_PARAMETERS", "1e6", "1000000"},
        {"SUBSET", "5k", "5000"},
        {"NODES", "3, 4 ,5", "\"3,4,5\""},
        {"METHOD", "GA,bcsa-DFL", "\"ga,bcsa-dfl\""},
        {"PRECISION", "auto", "null"},
        {"DATA", "auto", "\"auto\""},
        {"EPOCHS", "", "null"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        cJSON *value = setting_parse(setting_named(cases[i][0]), cases[i][1]);
        char *text = cJSON_PrintUnformatted(value);
        assert_non_null(text);
        assert_string_equal(text, cases[i][2]);
        free(text);
        cJSON_Delete(value);
    }
}

static void wrong_values_are_refused_by_name(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"TIME", "10"},      {"TIME", "m"},           {"TIME", "1h-5m"}, {"TIME", "infs"},
        {"FLOCK", "2.5"},    {"FLOCK", "0"},          {"FLOCK", "k"},    {"FLOCK", "nan"},
        {"FLOCK", "2kk"},    {"SUBSET", "5,000"},     {"NODES", ","},    {"NODES", "3;4"},
        {"METHOD", "ga,ga"}, {"BACKEND", "cpu,cuda"}, {"BACKEND", "cp"}, {"EPOCHS", "0"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_null(setting_parse(setting_named(cases[i][0]), cases[i][1]));
        assert_ptr_equal(strstr(failure(), cases[i][0]), failure());
    }
}

static void every_default_is_valid(void **state) {
    (void)state;
    cJSON *given = cJSON_CreateObject(), *settings = settings_merge(given, nullptr);
    const setting *entry;
    for (int i = 0; (entry = setting_at(i)); i++)
        assert_int_equal(field_is_set(settings, entry->name), entry->fallback != nullptr);
    cJSON_Delete(given);
    cJSON_Delete(settings);
}

static void no_changed_bit_and_no_cut_passes_a_seal(void **state) {
    (void)state;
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
        cmocka_unit_test(every_default_is_valid),
        cmocka_unit_test(no_changed_bit_and_no_cut_passes_a_seal),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
