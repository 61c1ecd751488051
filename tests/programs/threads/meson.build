# Apps with demands on their threads.
