/* Guided crow search: each crow imagines many flights to networks that nobody has tried, and makes
 * the one that a surrogate finds most promising. */
#include <gsl/gsl_math.h>

#include "base/random.h"
#include "search/flight.h"
#include "search/guide.h"

constexpr int CANDIDATES = 50;
constexpr int FOLLOWING_DRAWS = 250; /* after these, the leaders' surroundings count as used up */
constexpr int MOST_DRAWS = 500;
constexpr int FEWEST_TRIALS = 4; /* before any is worth following */
constexpr int OVERSHOOT = 2;     /* genes that a flight may go past its target */

constexpr double AWARE = 0.05;
constexpr double LANDS_BESIDE_LEADER = 0.7;

/* Among the best networks the better are favoured; on a front, all are equal. */
static const genome *draw_leader(const guide *advice, gsl_rng *rng) {
    int first = random_below(rng, advice->leader_count);
    int second = advice->settings->pareto ? first : random_below(rng, advice->leader_count);
    return &advice->model.points[GSL_MIN(first, second)].canonical;
}

/* To just beside a leader, or the paper's flight from the crow's memory toward that leader. */
static crow_move imagine_flight(const guide *advice, const crow *bird, gsl_rng *rng) {
    const search_space *space = advice->settings->space;
    const genome *leader = draw_leader(advice, rng);
    bool beside = gsl_rng_uniform(rng) < LANDS_BESIDE_LEADER;
    crow_move move = move_to(beside ? *leader : bird->memory.genes, MOVE_FLIGHT);
    int longest = genome_distance(space, &move.position, leader) + OVERSHOOT;
    int length = 1 + random_below(rng, GSL_MIN(space->length, longest));
    crow_fly(space, &move.position, leader, length, rng);
    genome_shrink(space, &move.position, rng);
    move.distance = genome_distance(space, &bird->position.genes, leader);
    move.flight_length = genome_distance(space, &bird->position.genes, &move.position);
    return move;
}

/* A crow that finds no new network stays where it is. */
static crow_move choose_move(const search_state *search, guide *advice, trial_log *pending,
                             int index) {
    const search_space *space = search->settings.space;
    const crow *bird = &search->crows[index];
    gsl_rng *rng = crow_stream(search, "guided", index);
    crow_move moves[CANDIDATES];
    features candidates[CANDIDATES];
    trial_log drawn = {0};
    int following_draws = search->tried->count < FEWEST_TRIALS ? 0 : FOLLOWING_DRAWS;
    for (int draw = 0; draw < MOST_DRAWS && drawn.count < CANDIDATES; draw++) {
        crow_move move = draw >= following_draws || gsl_rng_uniform(rng) < AWARE
                             ? move_to(genome_random(space, rng), MOVE_AWARE)
                             : imagine_flight(advice, bird, rng);
        genome canonical = genome_canonical(space, &move.position);
        if (!trials_hold(search->tried, &canonical) && !trials_hold(pending, &canonical) &&
            trials_add(&drawn, &canonical, 0)) {
            moves[drawn.count - 1] = move;
            candidates[drawn.count - 1] = features_of(space, &canonical);
        }
    }
    crow_move move = move_to(bird->position.genes, MOVE_FLIGHT);
    if (drawn.count) {
        int chosen = guide_choose(advice, candidates, drawn.count);
        trials_add(pending, &candidates[chosen].canonical, 0);
        move = moves[chosen];
    }
    trials_free(&drawn);
    gsl_rng_free(rng);
    return move;
}

static void propose(const search_state *search, crow_move *moves) {
    guide advice;
    trial_log pending = {0};
    guide_open(&advice, search);
    for (int index = 0; index < search->settings.flock; index++)
        moves[index] = choose_move(search, &advice, &pending, index);
    trials_free(&pending);
    guide_close(&advice);
}

const search_method METHOD_GUIDED = {.name = "guided",
                                     .default_flock = SMALL_FLOCK,
                                     .looks_back = true,
                                     .serves_pareto = true,
                                     .propose = propose};
