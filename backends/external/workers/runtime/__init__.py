"""The worker as a process: its protocol, its folder, its crashes, and calls into a target."""
