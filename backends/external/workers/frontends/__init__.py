"""From a case to the form of program that a target takes, and back from its results."""
