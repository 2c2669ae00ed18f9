"""The makes that we know by name. A make that is not here is still kept when a page labels it."""

import re
import unicodedata
from functools import lru_cache

MAKES = frozenset(
    """Abarth, Acura, Alfa Romeo, Alpina, Alpine, AMC, Aston Martin, Audi, Austin, Austin-Healey, BAIC,
    Bentley, BMW, Bugatti, Buick, BYD, Cadillac, Caterham, Chery, Chevrolet, Chrysler, Citroen, Cupra, Dacia,
    Daewoo, Daihatsu, Daimler, Datsun, Deepal, DeLorean, Denza, Dodge, DS, Ferrari, Fiat, Fisker, Ford, Foton,
    FPV, Freightliner, Fuso, GAC, Geely, Genesis, GMC, Great Wall, GWM, Haval, Hino, Holden, Honda, HSV,
    Hummer, Hyundai, Ineos, Infiniti, Isuzu, Iveco, JAC, Jaecoo, Jaguar, Jeep, JMC, Kenworth, KGM, Kia, Lada,
    Lamborghini, Lancia, Land Rover, LDV, Leapmotor, Lexus, Leyland, Lincoln, Lotus, Lucid, Lynk & Co,
    Mahindra, Maruti Suzuki, Maserati, Maxus, Maybach, Mazda, McLaren, Mercedes-Benz, Mercury, MG, Mini,
    Mitsubishi, Morgan, Morris, Nio, Nissan, Oldsmobile, Omoda, Opel, Perodua, Peugeot, Plymouth, Polestar,
    Pontiac, Porsche, Proton, Ram, Renault, Rivian, Rolls-Royce, Rover, Saab, Saturn, Scion, Seat, Skoda,
    Smart, SsangYong, Studebaker, Subaru, Suzuki, Tata, Tesla, Toyota, Triumph, TVR, Vauxhall, VinFast,
    Volkswagen, Volvo, Xpeng, Zeekr""".replace("\n    ", " ").split(", ")
)

# Other names for a make, in lower case.
ALIASES = {
    "alfa": "Alfa Romeo",
    "benz": "Mercedes-Benz",
    "chev": "Chevrolet",
    "chevy": "Chevrolet",
    "ds automobiles": "DS",
    "ford performance vehicles": "FPV",
    "great wall motors": "Great Wall",
    "holden special vehicles": "HSV",
    "isuzu ute": "Isuzu",
    "kgm ssangyong": "KGM",
    "merc": "Mercedes-Benz",
    "mercedes": "Mercedes-Benz",
    "mercedes amg": "Mercedes-Benz",
    "mitsubishi fuso": "Fuso",
    "vw": "Volkswagen",
}

ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())
_NOT_A_LETTER_OR_DIGIT = re.compile(r"[\W_]+")


@lru_cache(maxsize=16384)
def name_key(name: str) -> str:
    """What two spellings of one name share: "Citroën" and "CITROEN", "CX-5" and "cx_5"."""
    if name.isascii():  # several times quicker
        return name.encode().translate(None, ASCII_MARKS).decode().lower()
    return _NOT_A_LETTER_OR_DIGIT.sub("", unicodedata.normalize("NFKD", name)).lower()


MAKE_BY_KEY = {name_key(name): name for name in MAKES} | {
    name_key(alias): name for alias, name in ALIASES.items()
}
