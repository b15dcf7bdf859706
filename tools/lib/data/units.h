/* One range serves all deep pictures, so those in another unit turn black or white. `facts` has an
 * item for each picture. */
#pragma once

#include "data/pictures.h"

/* Fails where the range suits the files of whole numbers and not the floating-point ones, or the
 * reverse. Among files of one kind, another unit can't be told from another brightness. */
[[nodiscard]] bool units_agree(picture_list pictures, const picture_facts *facts,
                               pixel_range range);

/* Gives a notice if any picture turns nearly black or white. */
void units_tell_of_blanks(picture_list pictures, const picture_facts *facts, pixel_range range);
