"""The process that runs a student's code. It holds no reference, and reaches no verdict."""
