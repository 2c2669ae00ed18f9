"""Each make and model as people type it, with and without a slip of the keyboard."""

import re

NICKNAMES = {"Volkswagen": ["vw"], "Mercedes-Benz": ["merc", "mercedes"], "Chevrolet": ["chevy"]}
KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


def spellings(make, model, *, is_only_makers):
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)|-", " ", model)
    forms = {model, model.lower(), spaced.lower(), re.sub(r"\W", "", model).lower()}
    makes = [make.lower(), *NICKNAMES.get(make, [])]
    typed = {f"{each} {form}" for each in makes for form in forms} | {f"{make}{model}".upper()}
    # "3" and "Ute" say too little without their make.
    return sorted(
        typed | (forms if is_only_makers and re.search("[A-Za-z]{4}|[A-Za-z].*\\d", model) else set())
    )


def with_a_slip(query, chance):
    """In any letter: dropped, doubled, swapped with the next, or the key beside it."""
    query = query.lower()
    at = chance.choice([found.start() for found in re.finditer("[a-z]", query)])
    row = next(row for row in KEY_ROWS if query[at] in row)
    place = row.index(query[at])
    beside = chance.choice(row[max(place - 1, 0) : place] + row[place + 1 : place + 2])
    before, letter, after = query[:at], query[at], query[at + 1 :]
    slips = {after, letter * 2 + after, beside + after, after[:1] + letter + after[1:]} - {letter + after}
    return before + chance.choice(sorted(slips))
