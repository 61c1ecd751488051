page_files += files()
