/* Splits, and the two stored formats under damage. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/random.h"
#include "data/copies.h"
#include "data/split.h"
#include "model/model.h"
#include "network/stages.h"
#include "network/tensors.h"

#include "support/unit.h"

/* Each image holds its label and its first place. Classes are uneven, and copies are frequent. */
static collection random_photos(uint64_t seed, int count) {
    gsl_rng *rng = random_stream(seed, "test", 0, 0);
    collection images = {.image = {2, 2, 1}, .photos = true};
    assert_true(collection_number_classes(&images, 3) &&
                collection_grow(&images, count, SPLIT_TRAINING));
    for (int i = 0; i < count; i++) {
        sample *each = &images.samples[i];
        each->label = i < 9 ? i % 3 : random_below(rng, 1 + random_below(rng, 3));
        if (i >= 9 && random_below(rng, 4) == 0)
            *each = images.samples[random_below(rng, i)];
        memcpy(collection_image(&images, i), (uint8_t[]){each->label, i, each->original, 0}, 4);
    }
    gsl_rng_free(rng);
    return images;
}

static void assign(collection *images, uint64_t seed) {
    split_ledger ledger = {0};
    assert_true(split_assign(images, seed, &ledger));
    ledger_free(&ledger);
}

static void splits_lose_nothing_and_keep_copies_together(void **state) {
    (void)state;
    int all = 0, tested = 0, validated = 0;
    for (int seed = 0; seed < 200; seed++) {
        collection images = random_photos(seed, 9 + seed);
        assign(&images, seed);
        dataset data = split_arrange(&images, seed, true);
        assert_int_equal(dataset_images(&data), 9 + seed);
        int seen[256] = {0}, homes[256] = {0}, counts[3][3] = {{0}};
        for (int i = 0; i < dataset_images(&data); i++) {
            const uint8_t *image = data.pixels + 4 * i;
            int split = (i >= data.validation.first) + (i >= data.test.first);
            assert_int_equal(data.labels[i], image[0]);
            assert_int_equal(seen[image[1]]++, 0);
            assert_int_equal(homes[image[2]] |= 1 << split, 1 << split);
            assert_int_equal(data.pixels[4 * dataset_group(&data, i) + 2], image[2]);
            counts[split][image[0]]++;
        }
        for (int i = 0; i < 9; i++)
            assert_true(counts[i / 3][i % 3] > 0);
        all += dataset_images(&data);
        tested += data.test.count;
        validated += data.validation.count;
        free((void *)data.labels);
        free((void *)data.groups);
        collection_free(&images);
    }
    assert_in_range(100 * tested / all, 14, 16);
    assert_in_range(100 * validated / all, 14, 16);
}

static void a_rare_class_has_a_tenth_of_its_photos_in_each_held_out_split(void **state) {
    (void)state;
    for (int rare = 3; rare < 200; rare++) {
        collection images = {.image = {1, 1, 1}, .photos = true};
        assert_true(collection_number_classes(&images, 2) &&
                    collection_grow(&images, 600, SPLIT_TRAINING));
        for (int i = 0; i < images.count; i++) {
            images.samples[i].label = i < rare;
            collection_set_content(&images, i, &i, sizeof i);
        }
        assign(&images, rare);
        int counts[SPLIT_NONE] = {0};
        for (int i = 0; i < rare; i++)
            counts[images.samples[i].split]++;
        assert_in_range(counts[SPLIT_TRAINING], rare / 2, rare);
        assert_in_range(counts[SPLIT_VALIDATION], rare < 10 ? 1 : rare / 10, rare);
        assert_in_range(counts[SPLIT_TEST], rare < 10 ? 1 : rare / 10, rare);
        collection_free(&images);
    }
}

/* Every patient has photos of both classes, and no two photos look alike. */
static void named_groups_stay_whole_and_put_as_they_grow(void **state) {
    (void)state;
    constexpr int PATIENTS = 12;
    split_ledger ledger = {0};
    int homes[PATIENTS] = {0};
    for (int count = 2 * PATIENTS; count < 250; count += 25) {
        collection images = {.image = {1, 1, 1}, .photos = true};
        assert_true(collection_number_classes(&images, 2) &&
                    collection_grow(&images, count, SPLIT_TRAINING));
        for (int i = 0; i < count; i++) {
            images.pixels[i] = (uint8_t)i;
            images.samples[i].label = i / PATIENTS % 2;
            collection_set_group(&images, i, &"abcdefghijkl"[i % PATIENTS], 1);
        }
        copies_find(&images);
        assert_true(split_assign(&images, 1, &ledger));
        for (int i = 0; i < count; i++) {
            const int home = 1 << images.samples[i].split;
            assert_int_equal(images.samples[i].original, i % PATIENTS);
            assert_int_equal(homes[i % PATIENTS] |= home, home);
        }
        collection_free(&images);
    }
    ledger_free(&ledger);
}

static bool is_sound(const char *path, const char *bytes, size_t size) {
    FILE *stream = fopen(path, "wbe");
    must(stream);
    fwrite(bytes, 1, size, stream);
    fclose(stream);
    dataset data;
    bool sound = dataset_open(&data, path) && dataset_verify(&data);
    dataset_close(&data);
    return sound;
}

static void any_damage_to_a_data_set_file_is_noticed(void **state) {
    (void)state;
    char folder[] = "/tmp/crow-dataset-XXXXXX";
    assert_non_null(mkdtemp(folder));
    collection images = random_photos(1, 20);
    assign(&images, 1);
    dataset data = split_arrange(&images, 1, true);
    char *path = dataset_store(&data, &images.notes, folder);
    size_t size;
    char *bytes = file_read(path, &size);
    assert_true(is_sound(path, bytes, size));
    assert_false(is_sound(path, bytes, size + 1));
    for (size_t i = 0; i < size; i++) {
        assert_false(is_sound(path, bytes, i));
        bytes[i] ^= 1;
        assert_false(is_sound(path, bytes, size));
        bytes[i] ^= 1;
    }
    assert_int_equal(unlink(path) | rmdir(folder), 0);
    free(bytes);
    free(path);
    free((void *)data.labels);
    free((void *)data.groups);
    collection_free(&images);
}

static void assert_predicts_alike(const model *loaded, const model *saved, size_t floats) {
    assert_memory_equal(loaded->weights, saved->weights, floats * sizeof(float));
    assert_memory_equal(loaded->mean, saved->mean, sizeof saved->mean);
    assert_memory_equal(loaded->deviation, saved->deviation, sizeof saved->deviation);
    assert_memory_equal(&loaded->image, &saved->image, sizeof saved->image);
    assert_int_equal(loaded->mirrors, saved->mirrors);
    assert_true(loaded->class_names && strcmp(loaded->class_names[1], saved->class_names[1]) == 0);
}

static void a_model_comes_back_exactly_or_not_at_all(void **state) {
    (void)state;
    network_plan plan;
    assert_true(plan_begin(&plan, (shape){2, 2, 1}, 2, 1) &&
                plan_add_stages(&plan, &(stage_list){1, {{2, 1, .pooled = 1}}, .dense = 3}));
    const dataset data = {.image = {4, 3, 1},
                          .class_names = (char *[]){"a", "\"b\\ é\n"},
                          .mean = {100.1f},
                          .deviation = {33.3f},
                          .mirrors = true};
    tensor_list list;
    tensors_list(&plan, &list);
    float *weights = allocate(list.floats, sizeof *weights);
    for (size_t i = 0; i < list.floats; i++)
        weights[i] = 1 / (float)(i + 1);
    char path[] = "/tmp/crow-model-XXXXXX";
    close(mkstemp(path));
    model saved = model_of(&plan, weights, "0", &data), loaded = {0};
    assert_true(model_save(&saved, path) && model_load(&loaded, path));
    assert_predicts_alike(&loaded, &saved, list.floats);
    model_free(&loaded);

    size_t size;
    uint8_t *bytes = (uint8_t *)file_read(path, &size);
    for (size_t i = 0; i < size; i++) {
        assert_false(model_parse(&loaded, (mapping){bytes, i}));
        bytes[i] ^= 1;
        if (model_parse(&loaded, (mapping){bytes, size})) /* the change was in a remark */
            assert_predicts_alike(&loaded, &saved, list.floats);
        model_free(&loaded);
        bytes[i] ^= 1;
    }
    unlink(path);
    free(bytes);
    model_free(&saved);
    free(weights);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splits_lose_nothing_and_keep_copies_together),
        cmocka_unit_test(a_rare_class_has_a_tenth_of_its_photos_in_each_held_out_split),
        cmocka_unit_test(named_groups_stay_whole_and_put_as_they_grow),
        cmocka_unit_test(any_damage_to_a_data_set_file_is_noticed),
        cmocka_unit_test(a_model_comes_back_exactly_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
