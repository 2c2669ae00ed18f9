"""What a board's page shows, once it has loaded."""

import re


def settled(page):
    page.wait_for_selector("#results[aria-busy=false]")
    return page


def matches(page):
    """How many rows the page says that it has found."""
    said = settled(page).get_by_role("status").text_content()
    return int(re.match(r"(?:[\d,]+–[\d,]+ of )?([\d,]+)", said)[1].replace(",", ""))


def names(page):
    return settled(page).locator("#rows:not(.fading) .name").all_text_contents()


def typed(page, query):
    page.get_by_role("searchbox", name="Search").fill(query)
    return page


def opened(page, drawer):
    page.get_by_role("group", name="Filters").get_by_role("button", name=drawer, exact=True).click()
    return page


def number_in(words):
    return int(re.search(r"\d[\d,]*", words)[0].replace(",", ""))
