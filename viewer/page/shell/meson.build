page_files += files(
  'shell.css',
  'bytes.js',
  'formats.js',
  'elements.js',
  'update.js',
  'canvas.js',
  'address.js',
  'tabs.js',
  'keys.js',
)
