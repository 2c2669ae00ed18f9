"""Where a model's name ends and its badge begins, and how the name is spelt.

A model is its first word unless it is listed here, so the list holds only the names of several words and
those with a spelling of their own.
"""

import re
from collections.abc import Iterator

from crawl_assets.vocabulary.makes import MAKES, name_key

# "A=B" reads A as the model B.
_SPELLINGS = {
    "Aston Martin": "V8 Vantage, V12 Vantage",
    "Audi": "e-tron, e-tron GT, RS e-tron GT, Q4 e-tron, Q6 e-tron, Q8 e-tron, RS3, RS4, RS5, RS6, RS7, "
    "RS Q3, RS Q8, SQ2, SQ5, SQ7, SQ8, TT, TTS, TT RS",
    "Bentley": "Flying Spur",
    "BMW": "1 Series, 2 Series, 3 Series, 4 Series, 5 Series, 6 Series, 7 Series, 8 Series, i3, i4, i5, i7, "
    "i8, iX, iX1, iX2, iX3, 1er=1 Series, 2er=2 Series, 3er=3 Series, 4er=4 Series, 5er=5 Series, "
    "7er=7 Series",
    "Buick": "Encore GX, LaCrosse, LeSabre, Park Avenue",
    "BYD": "Atto 1, Atto 2, Atto 3, Seal 6, Seal U, Sealion 5, Sealion 6, Sealion 7, Sealion 8, Shark 6",
    "Cadillac": "Escalade ESV, DeVille",
    "Chery": "Omoda 5, Omoda E5, Tiggo 4, Tiggo 4 Pro, Tiggo 7, Tiggo 7 Pro, Tiggo 8, Tiggo 8 Pro, "
    "Tiggo 8 Pro Max, Tiggo 9",
    "Chevrolet": "Bel Air, Bolt EV, Bolt EUV, El Camino, Monte Carlo, Silverado 1500, Silverado 2500, "
    "Silverado 2500HD, Silverado 3500, Silverado 3500HD, S-10",
    "Chrysler": "Grand Voyager, PT Cruiser, Town & Country, Town and Country=Town & Country",
    "Citroen": "C3 Aircross, C3 Picasso, C4 Cactus, C4 Picasso, C5 Aircross, C5 X, Grand C4 Picasso",
    "Dodge": "Grand Caravan, Ram 1500, Ram 2500, Ram 3500",
    "DS": "DS 3, DS 4, DS 5, DS 7, DS 9, 3=DS 3, 4=DS 4, 5=DS 5, 7=DS 7, 9=DS 9",
    "Fiat": "Grande Punto, 500e",
    "Ford": "B-Max, Bronco Sport, C-Max, Crown Victoria, EcoSport, F-100, F-150, F-150 Lightning, F-250, "
    "F-350, F-450, Five Hundred, Grand C-Max, Ka, Mustang Mach-E, S-Max, Tourneo Custom, Transit Connect, "
    "Transit Custom, Super Duty F-250=F-250, Super Duty F-350=F-350",
    "GMC": "Sierra 1500, Sierra 2500, Sierra 2500HD, Sierra 3500, Sierra 3500HD, Yukon XL",
    "GWM": "Cannon, Cannon Alpha, Haval H2, Haval H6, Haval H6GT, Haval H7, Haval H8, Haval H9, "
    "Haval Jolion, Jolion=Haval Jolion, Ora, Tank 300, Tank 500",
    "Holden": "One Tonner",
    "Honda": "CR-V, CR-Z, HR-V, ZR-V, Fit",
    "HSV": "ClubSport, GTSR",
    "Hyundai": "i10, i20, i30, i40, i45, iLoad, iMax, Ioniq 5, Ioniq 6, Ioniq 9, ix20, ix35, Santa Cruz, "
    "Santa Fe, Staria Load",
    "Isuzu": "D-Max, MU-X",
    "Jaguar": "E-Pace, E-Type, F-Pace, F-Type, I-Pace, S-Type, X-Type",
    "Jeep": "Grand Cherokee, Grand Wagoneer",
    "Kia": "Ceed, Grand Carnival, ProCeed, Rio, XCeed",
    "Land Rover": "Discovery Sport, Range Rover, Range Rover Evoque, Range Rover Sport, Range Rover Velar, "
    "Evoque=Range Rover Evoque, Velar=Range Rover Velar",
    "LDV": "Deliver 7, Deliver 9, eDeliver 7, eDeliver 9, eT60, Mifa 9, Terron 9",
    "Lincoln": "Town Car",
    "Mahindra": "Pik-Up, XUV500, XUV700",
    "Maserati": "GranCabrio, GranTurismo",
    "Mazda": "BT-50, CX-3, CX-30, CX-5, CX-50, CX-60, CX-7, CX-70, CX-8, CX-80, CX-9, CX-90, MX-30, MX-5, "
    "RX-7, RX-8, Mazda2=2, Mazda3=3, Mazda5=5, Mazda6=6",
    "Mercedes-Benz": "A-Class, B-Class, C-Class, E-Class, G-Class, GL-Class, M-Class, R-Class, S-Class, "
    "V-Class, X-Class, AMG GT, Marco Polo, CLA-Class=CLA, CLK-Class=CLK, CLS-Class=CLS, GLA-Class=GLA, "
    "GLB-Class=GLB, GLC-Class=GLC, GLE-Class=GLE, GLS-Class=GLS, SLK-Class=SLK",
    "Mercury": "Grand Marquis",
    "MG": "MG3, MG4, MG5, MG6, 3=MG3, 4=MG4, 5=MG5, 6=MG6, ZS EV",
    "Mitsubishi": "Eclipse Cross, i-MiEV, Outlander Sport, Pajero Sport, Shogun Sport",
    "Nissan": "GT-R, Rogue Sport, X-Trail",
    "Peugeot": "2008",
    "Plymouth": "Road Runner",
    "Pontiac": "Grand Am, Grand Prix, Trans Am",
    "Ram": "1500, 2500, 3500, ProMaster, ProMaster City",
    "Renault": "Grand Scenic, Zoe",
    "Rolls-Royce": "Silver Shadow, Silver Spirit",
    "Saab": "9-3, 9-5",
    "Subaru": "XV Crosstrek",
    "Suzuki": "Grand Vitara, S-Cross, Wagon R, XL-7",
    "Tesla": "Model 3, Model S, Model X, Model Y",
    "Toyota": "4Runner, Aygo X, bZ4X, C-HR, Corolla Cross, FJ Cruiser, GR86, GR Corolla, GR Supra, GR Yaris, "
    "Grand Highlander, HiAce, HiLux, iQ, LandCruiser, LandCruiser Prado, Prado=LandCruiser Prado, Mark II, "
    "Mark X, Prius C, Prius V, RAV4, Yaris Cross",
    "Volkswagen": "e-Golf, Eos, Fox, ID.3, ID.4, ID.5, ID. Buzz, New Beetle, Polo Vivo, T-Cross, T-Roc, "
    "Tiguan Allspace, Up",
    "Volvo": "XC40, XC60, XC70, XC90",
}
# Models that give their make away, or that tell a make from an ordinary word or a year.
_FAMILIAR = {
    "Ford": "Everest, Fairlane, Fairmont, Falcon, Fiesta, Mondeo, Mustang, Ranger, Territory",
    "Genesis": "G70, G80, GV60, GV70, GV80",
    "GWM": "Jolion",
    "Holden": "Barina, Calais, Commodore, Kingswood, Monaro, Statesman, Torana",
    "Hyundai": "Elantra, Getz, i30, iLoad, Kona, Tucson",
    "Isuzu": "D-Max, MU-X",
    "Kia": "Carnival, Cerato, Picanto, Seltos, Sorento, Sportage",
    "Lincoln": "Aviator, Corsair, MKC, MKX, MKZ, Nautilus, Navigator",
    "Lotus": "Elise, Emira, Evora, Exige",
    "Mazda": "BT-50, CX-3, CX-5, CX-9, MX-5",
    "MG": "MGA, MGB, MGC, MGF",
    "Mini": "Clubman, Cooper, Countryman, Paceman",
    "Mitsubishi": "ASX, Lancer, Outlander, Pajero, Triton",
    "Nissan": "Navara, Pathfinder, Patrol, Qashqai, X-Trail",
    "Seat": "Alhambra, Arona, Ateca, Ibiza, Leon, Tarraco",
    "Smart": "Forfour, Fortwo",
    "Subaru": "Forester, Impreza, Outback, WRX",
    "Suzuki": "Jimny, Vitara",
    "Toyota": "Aurion, Camry, Corolla, Fortuner, HiAce, HiLux, Kluger, LandCruiser, Prado, RAV4, Yaris",
    "Volkswagen": "Amarok, Passat, Tiguan, Touareg",
}
_MOST_WORDS = 4
_SHORT_WORDS = {"ute", "van", "cab", "one", "neo", "air", "bus"}
_LOWER_CASE_SUFFIX = re.compile(r"(?<=\d{3})(I|D|E|H|CI|XI)$")
_AFTER_S = ("line", "tronic")  # a TT S line is no TTS


def _spellings(listed: str) -> dict[str, str]:
    return {name_key(each.partition("=")[0]): each.rpartition("=")[2] for each in listed.split(", ") if each}


_KNOWN = {make: _spellings(f"{_FAMILIAR.get(make, '')}, {_SPELLINGS.get(make, '')}") for make in MAKES}
MAKE_OF_MODEL = {name_key(model): make for make, listed in _FAMILIAR.items() for model in listed.split(", ")}


def listed_models() -> Iterator[tuple[str, str, str]]:
    """Each make, with the key of a spelling and the model that it means."""
    return ((make, key, model) for make in sorted(_KNOWN) for key, model in _KNOWN[make].items())


def known_model(make: str | None, words: list[str]) -> tuple[str, int] | None:
    """The longest listed model that the words begin with, and how many of them it takes."""
    known = _KNOWN.get(make or "", {})
    for count in range(min(_MOST_WORDS, len(words)), 0, -1):
        taken = words[:count]
        # "CX-3 2.0" is not "CX-30", nor "Tiggo 7.0" a "Tiggo 70"
        joins_numbers = count > 1 and taken[-2][-1].isdigit() and taken[-1][0].isdigit()
        splits_a_badge = count > 1 and len(taken[-1]) == 1 and "".join(words[count:][:1]).lower() in _AFTER_S
        is_whole = name_key(taken[-1]) and not (joins_numbers or splits_a_badge)
        if is_whole and (name := known.get(name_key("".join(taken)))):
            return name, count
    return None


def spell(make: str | None, word: str) -> str:
    """One spelling for a word of an unlisted model, whatever its case: Ranger, ASX, C200, 320i."""
    if "-" in word:
        return "-".join(spell(make, part) for part in word.split("-"))
    if any(letter.isdigit() for letter in word):
        upper = word.upper()
        lower_suffix = make in ("BMW", "Lexus", "Mercedes-Benz")
        return _LOWER_CASE_SUFFIX.sub(lambda found: found[0].lower(), upper) if lower_suffix else upper
    return word.upper() if len(word) <= 3 and word.lower() not in _SHORT_WORDS else word.capitalize()
