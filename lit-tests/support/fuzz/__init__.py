"""Random race-free OpenMP programs, run as device code and compared with the host. See docs/random-testing.md."""
