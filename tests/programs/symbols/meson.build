# The programs that test symbols.
