# The programs that test stacks.
