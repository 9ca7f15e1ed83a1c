"""What every layer runs on: array types, compiled kernels, threads and progress."""
