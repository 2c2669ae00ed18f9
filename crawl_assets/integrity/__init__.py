"""The integrity rules, the incidents that they open, and the messages about them."""
