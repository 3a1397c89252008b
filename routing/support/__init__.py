"""What any program needs: arrays, checks, files, notices, threads and compiled kernels."""
