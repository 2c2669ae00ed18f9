"""What the listings say of the market: searches, values, the price index and duty."""
