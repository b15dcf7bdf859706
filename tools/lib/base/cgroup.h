/* The limits that Docker, Kubernetes, Slurm and systemd put on a process through its control group,
 * of version 1 or 2. Each is the tightest of the group and those above it, or infinite. `root`
 * stands before /proc and /sys, and is "" for this machine's. */
#pragma once

/* In bytes. */
double cgroup_memory(const char *root);

/* The CPU time allowed for each second; it may be a fraction of a core. */
double cgroup_cores(const char *root);
