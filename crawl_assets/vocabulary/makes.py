"""The makes that we know by name. A make that is not here is still kept when a page labels it."""

import re
import unicodedata
from functools import lru_cache


def _listed(names: str) -> frozenset[str]:
    return frozenset(name.strip() for name in names.split(","))


CAR_MAKES = _listed(
    """Abarth, Acura, Alfa Romeo, Alpina, Alpine, AMC, Aston Martin, Audi, Austin, Austin-Healey, BAIC,
    Bentley, BMW, Bugatti, Buick, BYD, Cadillac, Caterham, Chery, Chevrolet, Chrysler, Citroen, Cupra, Dacia,
    Daewoo, Daihatsu, Daimler, Datsun, Deepal, DeLorean, Denza, Dodge, DS, Ferrari, Fiat, Fisker, Ford, Foton,
    FPV, GAC, Geely, Genesis, GMC, Great Wall, GWM, Holden, Honda, HSV,
    Hummer, Hyundai, Ineos, Infiniti, Isuzu, Iveco, JAC, Jaecoo, Jaguar, Jeep, JMC, KGM, Kia, Lada,
    Lamborghini, Lancia, Land Rover, LDV, Leapmotor, Lexus, Leyland, Lincoln, Lotus, Lucid, Lynk & Co,
    Mahindra, Maruti Suzuki, Maserati, Maxus, Maybach, Mazda, McLaren, Mercedes-Benz, Mercury, MG, Mini,
    Mitsubishi, Morgan, Morris, Nio, Nissan, Oldsmobile, Omoda, Opel, Perodua, Peugeot, Plymouth, Polestar,
    Pontiac, Porsche, Proton, Ram, Renault, Rivian, Rolls-Royce, Rover, Saab, Saturn, Scion, Seat, Skoda,
    Smart, SsangYong, Studebaker, Subaru, Suzuki, Tata, Tesla, Toyota, Triumph, TVR, Vauxhall, VinFast,
    Volkswagen, Volvo, Xpeng, Zeekr"""
)
# Makers of no cars, by category.
OTHER_MAKES = {
    "motorcycle": _listed(
        """Aprilia, Benelli, CFMoto, Ducati, GasGas, Harley-Davidson, Husqvarna, Kawasaki, KTM, Kymco,
        Moto Guzzi, MV Agusta, Piaggio, Royal Enfield, Sherco, Vespa, Yamaha"""
    ),
    "truck": _listed("DAF, Freightliner, Fuso, Hino, Kenworth, Peterbilt, Scania"),
    "caravan": _listed(
        """Adria, Airstream, Avan, Avida, Coromal, Dethleffs, Elddis, Hymer, Jayco, Jurgens, Kedron, Sunliner,
        Winnebago"""
    ),
    "boat": _listed("Bayliner, Beneteau, Jeanneau, Quintrex, Sea-Doo, Stabicraft, Stacer, Stessl"),
}
# These are ordinary words or names too, so they count only once something else has shown them to be the make.
WORDLIKE_MAKES = {
    "motorcycle": _listed("Buell, Hyosung, Indian, Norton, SYM"),
    "truck": _listed("International, Mack, MAN, UD, UD Trucks, Western Star"),
    "caravan": _listed("Bailey, Crusader, Goldstream, Forest River, New Age, Snowy River, Windsor, Zone RV"),
    "boat": _listed("Bar Crusher, Cruise Craft, Haines, Haines Hunter, Savage, Sea Ray, Whittley"),
    "other": _listed("Can-Am, Caterpillar, John Deere, Kubota, Polaris"),
}
MAKES = CAR_MAKES.union(*OTHER_MAKES.values())

# Other names for a make, in lower case.
ALIASES = {
    "alfa": "Alfa Romeo",
    "beamer": "BMW",
    "beemer": "BMW",
    "benz": "Mercedes-Benz",
    "chev": "Chevrolet",
    "chevy": "Chevrolet",
    "ds automobiles": "DS",
    "ford performance vehicles": "FPV",
    "great wall motors": "Great Wall",
    "haval": "GWM",
    "holden special vehicles": "HSV",
    "isuzu ute": "Isuzu",
    "kgm ssangyong": "KGM",
    "merc": "Mercedes-Benz",
    "mercedes": "Mercedes-Benz",
    "mercedes amg": "Mercedes-Benz",
    "mitsubishi fuso": "Fuso",
    "volkswagon": "Volkswagen",
    "vw": "Volkswagen",
}

_NOT_A_LETTER_OR_DIGIT = re.compile(r"[\W_]+")


@lru_cache(maxsize=16384)
def name_key(name: str) -> str:
    """What two spellings of one name share: "Citroën" and "CITROEN", "CX-5" and "cx_5"."""
    return _NOT_A_LETTER_OR_DIGIT.sub("", unicodedata.normalize("NFKD", name)).lower()


MAKE_BY_KEY = {name_key(name): name for name in MAKES} | {
    name_key(alias): name for alias, name in ALIASES.items()
}
