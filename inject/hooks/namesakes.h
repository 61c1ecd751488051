/*
 * A library may have a variable or a function of its own that is named like a GL call. The loader
 * binds its references to vhud's export of that name, and a store to the variable would then crash.
 */
#pragma once

/*
 * Points such references back where they would have gone without vhud. Cheap when no library has
 * been loaded since the last call. Due before the app can have a GL function to store.
 */
void namesakes_reconnect(void);
