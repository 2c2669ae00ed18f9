"""The boards, the site that shows them, and the watches."""
