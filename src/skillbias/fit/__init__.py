"""The estimators. They take `Games` and columns of numbers, and know nothing of files or text."""
