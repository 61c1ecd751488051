"use strict";

offerTab("timeline");
