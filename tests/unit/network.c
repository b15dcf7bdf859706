#include <stdlib.h>

#include "network/plan_json.h"
#include "support/networks.h"
#include "support/unit.h"

static bool read_plan(const char *text, network_plan *plan) {
    cJSON *json = cJSON_Parse(text);
    assert_non_null(json);
    const bool valid = plan_from_json(json, plan);
    cJSON_Delete(json);
    return valid;
}

static char *plan_text(const network_plan *plan) {
    cJSON *json = plan_to_json(plan);
    char *text = cJSON_PrintUnformatted(json);
    cJSON_Delete(json);
    return text;
}

static void any_list_of_layers_is_stored_whole(void **) {
    gsl_rng *rng = random_stream(1, "test", 0, 0);
    for (int index = 0; index < 200; index++) {
        const network_plan plan = random_plan(rng, index, index % 4);
        network_plan read;
        char *text = plan_text(&plan);
        assert_true(read_plan(text, &read));
        assert_int_equal(read.layer_count, plan.layer_count);
        for (int i = 0; i < plan.layer_count; i++) {
            assert_string_equal(read.layers[i].name, plan.layers[i].name);
            assert_int_equal(read.layers[i].kind, plan.layers[i].kind);
            assert_int_equal(read.layers[i].activation, plan.layers[i].activation);
            assert_int_equal(read.layers[i].downsampling, plan.layers[i].downsampling);
            assert_memory_equal(read.layers[i].inputs, plan.layers[i].inputs, MAX_LAYER_INPUTS);
            assert_memory_equal(&read.layers[i].output, &plan.layers[i].output, sizeof(shape));
        }
        free(text);
    }
    gsl_rng_free(rng);
}

/* The keys of stored trainings are hashes of this text, which is what version 0.1.0 wrote. */
static void stages_keep_their_text(void **) {
    const char *stored =
        "{\"height\":8,\"width\":8,\"channels\":3,\"classes\":4,\"stages\":[{\"width\":16,"
        "\"sources\":[[],[0],[1],[1],[2,3]],\"pooled\":[0,4]},{\"width\":48,\"sources\":[[]],"
        "\"pooled\":[0]}],\"dense\":32,\"rate_factor\":0.7}";
    network_plan plan;
    assert_true(read_plan(stored, &plan));
    char *text = plan_text(&plan);
    assert_string_equal(text, stored);
    free(text);
}

#define LAYER(kind, name, width, inputs) \
    "{\"kind\":\"" kind "\",\"name\":\"" name "\",\"width\":" #width ",\"inputs\":[" inputs "]}"
#define FIRST LAYER("convolution", "a", 4, "0") ","
#define HEAD "," LAYER("flatten", "f", 0, "") "," LAYER("classifier", "c", 2, "")

static void unsound_networks_are_refused_with_their_cause(void **) {
    const char *cases[][2] = {
        {LAYER("max_pool", "p", 0, "0") HEAD, "cannot take images"},
        {FIRST LAYER("convolution", "b", 4, "0,1") HEAD, "cannot take images"},
        {FIRST LAYER("convolution", "b", 4, "2") HEAD, "earlier layers"},
        {FIRST LAYER("convolution", "b", 4, "1,1") HEAD, "rising order"},
        {FIRST LAYER("convolution", "a", 4, "1") HEAD, "same name"},
        {FIRST LAYER("convolution", "<b>", 4, "1") HEAD, "small letters"},
        {FIRST LAYER("convolution", "b", 0, "1") HEAD, "its width"},
        {FIRST LAYER("convolution", "b", 4, "0") HEAD, "nothing reads a"},
        {FIRST LAYER("max_pool", "p", 0, "") "," LAYER("flatten", "g", 0, "1,2"),
         "differ in shape"},
        {FIRST LAYER("max_pool", "p", 0, "") "," LAYER("max_pool", "q", 0, ""), "too small"},
        {FIRST LAYER("attention", "b", 4, "1") HEAD, "no kind of layer"},
        {FIRST LAYER("classifier", "c", 2, "1"), "cannot take a"},
        {FIRST LAYER("flatten", "g", 0, "") "," LAYER("max_pool", "p", 0, "1"), "before it"},
        {FIRST LAYER("flatten", "g", 0, ""), "must be a classifier"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char *text = text_format("{\"height\":3,\"width\":3,\"channels\":4,\"classes\":2,"
                                 "\"rate_factor\":1,\"layers\":[%s]}",
                                 cases[i][0]);
        assert_false(read_plan(text, &(network_plan){}));
        if (!strstr(failure(), cases[i][1]))
            assert_string_equal(failure(), cases[i][1]);
        free(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_list_of_layers_is_stored_whole),
        cmocka_unit_test(stages_keep_their_text),
        cmocka_unit_test(unsound_networks_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
