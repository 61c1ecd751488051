/* How long the app's other threads have been kept from the CPU, which their CPU time leaves out. */
#pragma once

/* Running totals over the threads that are alive. Both are 0 where the kernel keeps none. */
struct run_queue_totals {
    double running_ms;
    double queued_ms;
};

/* Leaves out the calling thread and the driver's. It reads a file for each thread. */
struct run_queue_totals run_queue_read(void);

/* By what factor the threads' work took longer than its CPU time, between two readings. */
double run_queue_stretch(struct run_queue_totals before, struct run_queue_totals after);
