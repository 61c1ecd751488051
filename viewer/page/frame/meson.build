page_files += files('frame.html', 'frozen.js')
