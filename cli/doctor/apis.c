/* The graphics APIs that the doctor checks. */
#include "cli/doctor/checks.h"

extern const struct doctor_ops gl_doctor_ops;

const struct doctor_ops *const doctor_apis[] = {&gl_doctor_ops, NULL};
