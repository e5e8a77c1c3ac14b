"""What the staff's forms share, so that none overwrites, repeats or loses work."""
