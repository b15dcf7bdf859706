#pragma once

/* Whether a mirrored image may be taken to keep its class. Not where a name suggests a digit, a
 * letter or a direction, nor where the classes are only numbered. */
bool classes_survive_mirroring(char *const *names, int classes);
