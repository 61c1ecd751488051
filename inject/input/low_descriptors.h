/* The descriptors that a library opens for vhud, which cannot be moved to high numbers. */
#pragma once

/*
 * An app that has closed 0, 1 or 2 may still use them, so they are taken up while the library opens
 * its own. Pass the result of the reserve to the release.
 */
unsigned low_descriptors_reserve(void);
void low_descriptors_release(unsigned reserved);
