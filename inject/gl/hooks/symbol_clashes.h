/*
 * A library may have a variable or a function of its own that is named like a GL call. The loader
 * binds references to it to vhud's export of that name, and a store to the variable would crash.
 */
#pragma once

/*
 * Points such references back where they would have gone without vhud, and those to a function of
 * a reordered interposer at vhud's hook. Cheap when no library has been loaded since the last
 * call.
 */
void symbol_clashes_rebind(void);
