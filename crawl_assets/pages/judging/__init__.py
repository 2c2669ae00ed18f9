"""From what a page holds to what it says of one car."""
