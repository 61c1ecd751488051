"use strict";

showEmbeddedRecordings();
