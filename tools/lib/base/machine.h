/* What this machine offers to this process. */
#pragma once

/* In bytes: the least of the machine's memory and the limits on this process and its group. */
double machine_memory(void);

/* Likewise, of what other programs leave free just now. */
double machine_free_memory(void);

/* The CPU's model, as a new string. */
char *machine_cpu(void);
