"""What is learnt of a site from the judge's readings, and what its operator teaches."""
