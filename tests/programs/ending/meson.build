# Apps with exit handlers, children and files.
