#include <stdint.h>

#include "report/tracks.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    constexpr int FLOCK = 2;
    constexpr int FINISHED_ROWS = 5;
    track_set past = {0};
    if (csv_from_bytes(&past.file, "input", (const char *)bytes, size) &&
        tracks_from_file(&past, FLOCK, FINISHED_ROWS))
        for (const track *of = past.tracks; of < past.tracks + past.track_count; of++) {
            track_describe(of, of->iteration_count - 1, TOP_1);
            track_passes(of, track_winner(of)->score[TOP_1]);
        }
    tracks_release(&past);
    return 0;
}
