interface News {
  frames: Recording; // its new frames have been drawn
  profiles: object[]; // its PROFILE documents, oldest first, which nothing has checked
}
