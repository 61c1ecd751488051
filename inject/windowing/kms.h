/* Showing a frozen frame on a screen that the app drives through KMS. */
#pragma once

#include "base/image.h"

struct kms_screen;

/* The lit screen that best suits a surface of this size. */
struct kms_screen *kms_borrow_screen(int width, int height, struct error *error);

bool kms_show(struct kms_screen *screen, const struct image *image, struct error *error);

/* Puts the app's own picture back. Accepts NULL. */
void kms_give_back(struct kms_screen *screen);
