"""Job files, and what every kind of job shares: launching, searching and results."""
