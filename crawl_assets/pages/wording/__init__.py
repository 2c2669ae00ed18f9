"""What a few words mean, wherever they stand: labels, amounts, names and notices."""
