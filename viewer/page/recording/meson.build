page_files += files(
  'data/cursor.js',
  'data/blocks.js',
  'data/entries.js',
  'data/recording.js',
  'data/statistics.js',
  'data/conditions.js',
  'views.html',
  'recording.css',
  'shown.js',
)
