page_files += files('shell.css', 'elements.js', 'address.js', 'tabs.js')
