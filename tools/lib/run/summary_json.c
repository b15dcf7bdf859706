/* The summary's reader and writer. Both go by the same tables of fields. */
#include <stdlib.h>

#include "base/integers.h"
#include "base/json_fields.h"
#include "base/members.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/sealed.h"
#include "network/plan_json.h"
#include "run/summary.h"

// clang-format off
#define OF_COST(name) MEMBER_AS(#name, run_summary, cost.name)
#define OF_HARDWARE(name) MEMBER_AS(#name, run_summary, hardware.name)

static const member SUMMARY[] = {
    MEMBER(run_summary, goal), MEMBER(run_summary, experiment), MEMBER(run_summary, budget),
    MEMBER(run_summary, data), MEMBER(run_summary, balanced),
    MEMBER(run_summary, genome), MEMBER(run_summary, parameters), MEMBER(run_summary, flops),
    MEMBER(run_summary, prediction_flops),
    MEMBER(run_summary, fitness), MEMBER(run_summary, fitness_per_output),
    MEMBER(run_summary, test_per_output), MEMBER(run_summary, test_images),
    MEMBER(run_summary, final_epochs), MEMBER(run_summary, temperature),
    MEMBER(run_summary, calibration_pictures),
    MEMBER(run_summary, iterations), MEMBER(run_summary, evaluations),
    MEMBER(run_summary, trainings), MEMBER(run_summary, failures), MEMBER(run_summary, stopped),
    MEMBER(run_summary, skipped_pictures), MEMBER(run_summary, version),
    MEMBER(run_summary, commit), {}};

static const member COST[] = {
    OF_COST(search_seconds), OF_COST(finalist_seconds), OF_COST(final_seconds),
    OF_COST(search_wall_seconds), {}};

static const member HARDWARE[] = {
    OF_HARDWARE(cpu), OF_HARDWARE(cores), OF_HARDWARE(jobs), OF_HARDWARE(backend),
    OF_HARDWARE(kernels), OF_HARDWARE(precision), {}};

static const member STANDING[] = {
    MEMBER(standing, genome), MEMBER(standing, parameters), MEMBER(standing, fitness),
    {}};

static const member METHOD[] = {
    MEMBER(method_summary, method), MEMBER(method_summary, genome),
    MEMBER(method_summary, fitness), MEMBER(method_summary, per_output),
    MEMBER(method_summary, parameters), MEMBER(method_summary, evaluations),
    MEMBER(method_summary, trainings), MEMBER(method_summary, seconds), {}};
// clang-format on

static double number_at(const cJSON *array, int index) {
    return cJSON_GetNumberValue(cJSON_GetArrayItem(array, index));
}

static void share_to_json(measured_share share, const char *prefix, cJSON *object) {
    const double ends[] = {share.range.low, share.range.high};
    put_number(object, path_of("%saccuracy", prefix).text, share.value);
    put(object, path_of("%sinterval", prefix).text,
        isfinite(ends[0]) ? cJSON_CreateDoubleArray(ends, 2) : nullptr);
}

static measured_share share_from_json(const char *prefix, const cJSON *object) {
    const cJSON *ends = field(object, path_of("%sinterval", prefix).text);
    return (measured_share){field_number(object, path_of("%saccuracy", prefix).text),
                            {number_at(ends, 0), number_at(ends, 1)}};
}

/* As four fields, such as test_accuracy, test_interval, test_balanced_accuracy and so on. */
static void pair_to_json(accuracy_pair pair, const char *prefix, cJSON *object) {
    share_to_json(pair.top1, prefix, object);
    share_to_json(pair.balanced, path_of("%sbalanced_", prefix).text, object);
}

static accuracy_pair pair_from_json(const char *prefix, const cJSON *object) {
    return (accuracy_pair){share_from_json(prefix, object),
                           share_from_json(path_of("%sbalanced_", prefix).text, object)};
}

static cJSON *standings_to_json(const standing_list *standings) {
    cJSON *array = cJSON_CreateArray();
    for (int i = 0; i < standings->count; i++) {
        const standing *entry = &standings->entries[i];
        cJSON *object = append_object(array);
        members_to_json(STANDING, entry, object, ABSENT_AS_NULL);
        pair_to_json(entry->mean, "", object);
        put(object, "accuracies", cJSON_CreateDoubleArray(entry->top1, entry->seeds));
        put(object, "balanced_accuracies", cJSON_CreateDoubleArray(entry->balanced, entry->seeds));
    }
    return array;
}

static standing_list standings_from_json(const cJSON *array) {
    standing_list standings = {allocate(cJSON_GetArraySize(array), sizeof(standing)), 0};
    const cJSON *object;
    cJSON_ArrayForEach(object, array) {
        standing *entry = &standings.entries[standings.count++];
        members_from_json(STANDING, entry, object);
        entry->mean = pair_from_json("", object);
        entry->seeds = smaller(cJSON_GetArraySize(field(object, "accuracies")), MAX_FINALIST_SEEDS);
        for (int k = 0; k < entry->seeds; k++) {
            entry->top1[k] = number_at(field(object, "accuracies"), k);
            entry->balanced[k] = number_at(field(object, "balanced_accuracies"), k);
        }
    }
    return standings;
}

bool summary_write(const char *path, const run_summary *summary) {
    cJSON *object = cJSON_CreateObject();
    put_number(object, "format", RUN_FORMAT);
    members_to_json(SUMMARY, summary, object, ABSENT_AS_NULL);
    pair_to_json(summary->validation, "validation_", object);
    pair_to_json(summary->random, "random_", object);
    pair_to_json(summary->test, "test_", object);
    pair_to_json(summary->test_with_copies, "with_copies_", object);
    put(object, "test_score",
        summary->test_score.class_count ? scorecard_to_json(&summary->test_score) : nullptr);
    put(object, "finalists", standings_to_json(&summary->finalists));
    put(object, "random_networks", standings_to_json(&summary->random_networks));
    cJSON *methods = cJSON_AddArrayToObject(object, "methods");
    for (int m = 0; m < summary->method_count; m++)
        members_to_json(METHOD, &summary->methods[m], append_object(methods), ABSENT_AS_NULL);
    members_to_json(COST, summary, cJSON_AddObjectToObject(object, "cost"), ABSENT_AS_NULL);
    members_to_json(HARDWARE, summary, cJSON_AddObjectToObject(object, "hardware"), ABSENT_AS_NULL);
    put(object, "plan", summary->plan.layer_count ? plan_to_json(&summary->plan) : nullptr);
    const bool written = json_write(path, object);
    cJSON_Delete(object);
    return written;
}

static bool summary_from_json(const cJSON *object, run_summary *summary) {
    if (!cJSON_IsObject(object))
        return fail("it is not a summary");
    if (field_integer(object, "format") > RUN_FORMAT)
        return fail("it is in the format of a later release");
    if (field_is_set(object, "test_score") &&
        !scorecard_from_json(field(object, "test_score"), &summary->test_score))
        return false;
    members_from_json(SUMMARY, summary, object);
    summary->validation = pair_from_json("validation_", object);
    summary->random = pair_from_json("random_", object);
    summary->test = pair_from_json("test_", object);
    summary->test_with_copies = pair_from_json("with_copies_", object);
    summary->finalists = standings_from_json(field(object, "finalists"));
    summary->random_networks = standings_from_json(field(object, "random_networks"));
    const cJSON *methods = field(object, "methods"), *method;
    summary->methods = allocate(cJSON_GetArraySize(methods), sizeof *summary->methods);
    cJSON_ArrayForEach(method, methods) {
        members_from_json(METHOD, &summary->methods[summary->method_count++], method);
    }
    members_from_json(COST, summary, field(object, "cost"));
    members_from_json(HARDWARE, summary, field(object, "hardware"));
    if (!plan_from_json(field(object, "plan"), &summary->plan))
        summary->plan = (network_plan){};
    return true;
}

bool summary_read(const char *path, run_summary *summary) {
    *summary = (run_summary){};
    cJSON *object = json_read(path);
    const bool valid =
        object && (summary_from_json(object, summary) || fail("%s: %s", path, failure()));
    cJSON_Delete(object);
    return valid;
}

void standings_free(standing_list *standings) {
    for (int i = 0; i < standings->count; i++)
        members_free(STANDING, &standings->entries[i]);
    free(standings->entries);
    *standings = (standing_list){};
}

void summary_free(run_summary *summary) {
    members_free(SUMMARY, summary);
    members_free(HARDWARE, summary);
    scorecard_free(&summary->test_score);
    standings_free(&summary->finalists);
    standings_free(&summary->random_networks);
    for (int m = 0; m < summary->method_count; m++)
        members_free(METHOD, &summary->methods[m]);
    free(summary->methods);
    *summary = (run_summary){};
}
