# Apps that read clocks and wait.
