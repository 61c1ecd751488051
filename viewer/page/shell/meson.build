page_files += files('shell.css', 'elements.js', 'update.js', 'address.js', 'tabs.js')
