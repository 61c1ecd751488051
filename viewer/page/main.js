"use strict";

if (!showEmbeddedRecordings() && !showEmbeddedSnapshot()) {
  startLive();
}
