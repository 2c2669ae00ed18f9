"""Yardwatch follows a used-car market, from dealers' sitemaps to boards."""
