"""What the reports are. Like the search, they are written anew whenever any board is published."""

REPORT_COLUMNS = ("name", "cars", "page")
PREVIEW_PAGES = 10

REPORTS = {
    "model_pages": "A page for each model: its like-for-like price index, price against age and distance by "
    "badge, depreciation, time to sell and days' supply.",
    "yard_pages": "A page for each enabled source: its cars against their estimates and their nearest "
    "rivals, and the yard beside the market.",
}
