/*
 * An app that has closed descriptor 0, 1 or 2 may still use it. What a library opens cannot be
 * moved afterwards, so those numbers are taken up meanwhile.
 */
#pragma once

/* Returns what the second needs. */
unsigned low_descriptors_reserve(void);
void low_descriptors_release(unsigned reserved);
