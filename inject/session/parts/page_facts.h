/* Tells the pages of a small screen what the session has opened. */
#pragma once

/* Call it before the pages are drawn or turned. */
void page_facts_update(void);
