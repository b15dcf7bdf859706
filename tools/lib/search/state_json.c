/* A search's state as JSON. A list of trials is one string of "genome:fitness" words, which is
 * quick to read however long it grows, and keeps every bit of a fitness. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/memory.h"
#include "search/method.h"

constexpr int STATE_VERSION = 1;

static void add_trials(cJSON *json, const char *name, const search_space *space,
                       const trial *trials, int count) {
    size_t room = (size_t)count * (sizeof(genome_text) + sizeof " :-0x1.0123456789abcp+1000") + 1;
    char *text = allocate(room, 1);
    for (size_t index = 0, used = 0; index < (size_t)count; index++)
        used +=
            (size_t)snprintf(text + used, room - used, "%s%s:%a", index ? " " : "",
                             genome_print(space, &trials[index].genes).text, trials[index].fitness);
    cJSON_AddStringToObject(json, name, text);
    free(text);
}

cJSON *search_to_json(const search_state *search) {
    const search_space *space = search->settings.space;
    int flock = search->settings.flock;
    trial *places = allocate(flock, sizeof *places);
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "version", STATE_VERSION);
    cJSON_AddNumberToObject(json, "iteration", search->iteration);
    for (int index = 0; index < flock; index++)
        places[index] = search->crows[index].position;
    add_trials(json, "positions", space, places, flock);
    for (int index = 0; index < flock; index++)
        places[index] = search->crows[index].memory;
    add_trials(json, "memories", space, places, flock);
    add_trials(json, "population", space, search->population, search->population_count);
    add_trials(json, "tried", space, search->tried->trials, search->tried->count);
    free(places);
    return json;
}

/* Moves `*text` past one word and the space after it. */
static bool take_trial(const char **text, const search_space *space, trial *entry) {
    genome_text name = {0};
    size_t length = strcspn(*text, ":");
    if ((*text)[length] != ':' || length >= sizeof name.text)
        return fail("a genome and its fitness are missing");
    memcpy(name.text, *text, length);
    const char *number = *text + length + 1;
    char *end;
    entry->fitness = strtod(number, &end);
    if (end == number || !(entry->fitness < INFINITY) || (*end && *end != ' '))
        return fail("a fitness is not a number");
    *text = *end ? end + 1 : end;
    return genome_parse(space, name.text, &entry->genes);
}

static bool read_state(search_state *search, const cJSON *json) {
    const search_space *space = search->settings.space;
    int version;
    const char *positions, *memories, *population, *tried;
    if (!json_integer(json, "version", STATE_VERSION, STATE_VERSION, &version) ||
        !json_integer(json, "iteration", 0, INT_MAX - 1, &search->iteration) ||
        !json_text(json, "positions", &positions) || !json_text(json, "memories", &memories) ||
        !json_text(json, "population", &population) || !json_text(json, "tried", &tried))
        return false;
    for (int index = 0; index < search->settings.flock; index++)
        if (!take_trial(&positions, space, &search->crows[index].position) ||
            !take_trial(&memories, space, &search->crows[index].memory))
            return false;
    while (*population && search->population_count < POPULATION_SIZE)
        if (!take_trial(&population, space, &search->population[search->population_count++]))
            return false;
    for (trial entry = {0}; *tried; trials_add(search->tried, &entry.genes, entry.fitness))
        if (!take_trial(&tried, space, &entry))
            return false;
    if (search->iteration && search->settings.method->looks_back && !search->tried->count)
        return fail("\"tried\" is empty");
    return !(*positions || *memories || *population) || fail("it holds too many crows");
}

bool search_from_json(search_state *search, const search_settings *settings, const cJSON *json) {
    if (search_start(search, settings, nullptr, 0) && read_state(search, json))
        return true;
    search_free(search);
    return false;
}
