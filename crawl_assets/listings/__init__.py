"""Listings: their lifecycle, identity, feeds and queries."""
