# Apps that handle their window's events.
