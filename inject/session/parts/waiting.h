/* Saying that a command waits for the app's next frame: on the HUD, and in `status`. */
#pragma once

/* For an app that is not presenting: follows the queue, and lets Esc cancel. */
void waiting_update(void);

/* At a frame. */
void waiting_end(void);
