# The programs that test hitches.
