/* The paper's and the wide space: between genes and architectures. Others use space/space.h. */
#pragma once

#include "space/space.h"

/* Fails, saying why, unless the architecture lies in the space. */
bool genome_of_architecture(const search_space *space, const architecture *network, genome *genes);

/* The gene that chooses the head of a wide genome. */
int space_head_gene(const search_space *space);
