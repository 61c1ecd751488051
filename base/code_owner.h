/* Whose code an address lies in, for hooks that must know their caller and may take no lock. */
#pragma once

enum code_owner {
    CODE_OF_APP,
    CODE_OF_XCB, /* which both the app and the driver call */
    CODE_OF_DRIVER,
    CODE_OF_VHUD,
};

/* Notes the libraries that are loaded now. Any other code counts as the app's. */
void code_owner_scan(void);

/* Safe in a signal handler. */
enum code_owner code_owner_of(const void *address);
