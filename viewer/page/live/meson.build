page_files += files(
  'apps.html',
  'live.css',
  'feed.js',
  'live.js',
  'apps.js',
  'banner.js',
  'experiments.js',
  'diagnosis.js',
  'saving.js',
  'controls.js',
)
