"""The `bayes-course` command."""
