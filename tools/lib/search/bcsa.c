/* The paper's binary crow search: plain, with tournament selection, and with that and a dynamic
 * flight length. */
#include "base/random.h"
#include "search/flight.h"
#include "search/method.h"

constexpr int TOURNAMENT_SIZE = 5;

constexpr double AWARENESS_PROBABILITY = 0.15;

static int any_other(const search_state *search, int follower, gsl_rng *rng) {
    int other = random_below(rng, search->settings.flock - 1);
    return other < follower ? other : other + 1;
}

static bool is_among(const int *values, int count, int value) {
    while (count--)
        if (values[count] == value)
            return true;
    return false;
}

/* Draws different crows, drops the follower, and takes the one with the best memory. */
static int tournament_winner(const search_state *search, int follower, gsl_rng *rng) {
    const crow *crows = search->crows;
    int drawn[TOURNAMENT_SIZE], count = 0, winner = -1;
    while (count < TOURNAMENT_SIZE && count < search->settings.flock) {
        int rival = random_below(rng, search->settings.flock);
        if (is_among(drawn, count, rival))
            continue;
        drawn[count++] = rival;
        if (rival != follower &&
            (winner < 0 || crows[rival].memory.fitness > crows[winner].memory.fitness))
            winner = rival;
    }
    return winner;
}

static crow_move follow(const search_state *search, int follower, int target, bool dynamic,
                        gsl_rng *rng) {
    const search_space *space = search->settings.space;
    const genome *memory = &search->crows[target].memory.genes;
    crow_move move = move_to(search->crows[follower].position.genes, MOVE_FLIGHT);
    move.target = target;
    move.distance = genome_distance(space, &move.position, memory);
    if (gsl_rng_uniform(rng) < AWARENESS_PROBABILITY) {
        move.kind = MOVE_AWARE;
        move.position = genome_random(space, rng);
        return move;
    }
    move.range = dynamic ? flight_range(space->length, move.distance) : space->length;
    move.flight_length = move.distance ? random_below(rng, move.range) : 0;
    crow_fly(space, &move.position, memory, move.flight_length, rng);
    return move;
}

static void propose(const search_state *search, crow_move *moves) {
    const search_method *method = search->settings.method;
    for (int follower = 0; follower < search->settings.flock; follower++) {
        gsl_rng *rng = crow_stream(search, "flight", follower);
        int target = method == &METHOD_BCSA ? any_other(search, follower, rng)
                                            : tournament_winner(search, follower, rng);
        moves[follower] = follow(search, follower, target, method == &METHOD_BCSA_DFL, rng);
        gsl_rng_free(rng);
    }
}

const search_method METHOD_BCSA = {
    .name = "bcsa", .default_flock = PAPER_FLOCK, .follows_others = true, .propose = propose};
const search_method METHOD_BCSA_TS = {
    .name = "bcsa-ts", .default_flock = PAPER_FLOCK, .follows_others = true, .propose = propose};
const search_method METHOD_BCSA_DFL = {
    .name = "bcsa-dfl", .default_flock = PAPER_FLOCK, .follows_others = true, .propose = propose};
