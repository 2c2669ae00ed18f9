"""Dealers' stock files, from their cells to cars. `reading` is the way in."""
