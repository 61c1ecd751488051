page_files += files('shell.css', 'bytes.js', 'elements.js', 'update.js', 'address.js', 'tabs.js')
