#pragma once

/* Calls `task` once for each index below `count`, in no fixed order, and waits for all of them.
 * Returns the number of threads that took part, the caller's included. */
int on_all_cores(void *context, void (*task)(void *context, int index), int count);
