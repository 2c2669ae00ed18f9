"""Saved searches, and the messages that tell of their new matches, price drops and exits."""
