/* The cores that this process and its children work on. */
#pragma once

/* Those that this process may run on, but no more than its control group's quota can keep busy. */
int usable_cores(void);

/* Drops the variables that make OpenMP bind threads to cores. With them, each process that loads
 * the library moves to the same first core, and its children with it. Call it before any is loaded.
 */
void cores_unbind(void);
