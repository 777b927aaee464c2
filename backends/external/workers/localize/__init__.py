"""The search for the operator that is to blame for a failure."""
