"""The boards, the valuation behind them, and the site that shows them."""
