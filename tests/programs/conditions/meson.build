# The programs that test conditions.
