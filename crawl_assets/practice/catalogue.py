"""The models that practice yards sell. The figures are plausible, and are not market data."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Model:
    make: str
    name: str
    body: str
    fuel: str
    drivetrain: str
    engine: str
    price_new: int  # of the cheapest badge
    yearly_retention: float
    popularity: int
    oldest: int  # years
    badges: tuple[str, ...]  # cheapest first


_TABLE = """
Toyota|HiLux|Ute|Diesel|4WD|2.8L 4cyl|48000|0.945|16|15|Workmate,SR,SR5,Rogue
Toyota|Corolla|Hatchback|Petrol|FWD|2.0L 4cyl|30000|0.935|14|15|Ascent Sport,SX,ZR
Toyota|RAV4|SUV|Hybrid|AWD|2.5L 4cyl|43000|0.945|12|8|GX,GXL,Cruiser,Edge
Toyota|Camry|Sedan|Hybrid|FWD|2.5L 4cyl|37000|0.925|7|14|Ascent,Ascent Sport,SL
Toyota|LandCruiser Prado|SUV|Diesel|4WD|2.8L 4cyl|66000|0.955|9|15|GX,GXL,VX,Kakadu
Toyota|LandCruiser|SUV|Diesel|4WD|4.5L 8cyl|96000|0.955|5|15|GX,GXL,VX,Sahara
Toyota|Yaris|Hatchback|Petrol|FWD|1.5L 3cyl|25000|0.925|4|14|Ascent Sport,SX,ZR
Toyota|HiAce|Van|Diesel|RWD|2.8L 4cyl|49000|0.94|3|14|LWB,SLWB
Ford|Ranger|Ute|Diesel|4WD|2.0L 4cyl|47000|0.93|16|14|XL,XLS,XLT,Wildtrak
Ford|Everest|SUV|Diesel|4WD|2.0L 4cyl|58000|0.925|5|10|Ambiente,Trend,Sport,Titanium
Ford|Mustang|Coupe|Petrol|RWD|5.0L 8cyl|70000|0.945|2|10|GT,Mach 1
Mazda|CX-5|SUV|Petrol|AWD|2.5L 4cyl|37000|0.915|11|13|Maxx,Maxx Sport,Touring,Akera
Mazda|CX-3|SUV|Petrol|FWD|2.0L 4cyl|28000|0.92|6|11|Neo,Maxx Sport,Akari
Mazda|BT-50|Ute|Diesel|4WD|3.0L 4cyl|47000|0.915|5|14|XT,XTR,GT
Hyundai|i30|Hatchback|Petrol|FWD|2.0L 4cyl|27000|0.915|11|14|Go,Active,Elite,N Line
Hyundai|Tucson|SUV|Petrol|FWD|2.0L 4cyl|36000|0.905|7|11|Active,Elite,Highlander
Hyundai|Kona|SUV|Petrol|FWD|2.0L 4cyl|30000|0.905|5|9|Go,Active,Highlander
Kia|Cerato|Sedan|Petrol|FWD|2.0L 4cyl|27000|0.915|7|13|S,Sport,GT
Kia|Sportage|SUV|Petrol|FWD|2.0L 4cyl|35000|0.91|6|13|S,SX,GT-Line
Kia|Carnival|People mover|Diesel|FWD|2.2L 4cyl|52000|0.92|3|11|S,Si,SLi,Platinum
Mitsubishi|Triton|Ute|Diesel|4WD|2.4L 4cyl|42000|0.915|9|14|GLX,GLS,GSR
Mitsubishi|Outlander|SUV|Petrol|AWD|2.4L 4cyl|37000|0.9|7|13|ES,LS,Exceed
Mitsubishi|ASX|SUV|Petrol|FWD|2.0L 4cyl|27000|0.905|6|13|ES,LS,Exceed
Nissan|Navara|Ute|Diesel|4WD|2.3L 4cyl|45000|0.91|6|14|SL,ST,ST-X
Nissan|X-Trail|SUV|Petrol|AWD|2.5L 4cyl|37000|0.895|7|14|ST,ST-L,Ti
Nissan|Patrol|SUV|Petrol|4WD|5.6L 8cyl|88000|0.94|3|12|Ti,Ti-L
Isuzu|D-Max|Ute|Diesel|4WD|3.0L 4cyl|47000|0.935|8|13|SX,LS-M,LS-U,X-Terrain
Isuzu|MU-X|SUV|Diesel|4WD|3.0L 4cyl|53000|0.925|4|12|LS-M,LS-U,LS-T
Subaru|Forester|SUV|Petrol|AWD|2.5L 4cyl|39000|0.915|5|14|2.5i,2.5i-L,2.5i-S
Volkswagen|Golf|Hatchback|Petrol|FWD|1.4L 4cyl|34000|0.895|5|13|Trendline,Comfortline,Highline
Volkswagen|Amarok|Ute|Diesel|4WD|3.0L 6cyl|55000|0.91|3|10|Core,Sportline,Highline
Honda|CR-V|SUV|Petrol|FWD|1.5L 4cyl|38000|0.915|4|13|VTi,VTi-S,VTi-LX
Suzuki|Swift|Hatchback|Petrol|FWD|1.2L 4cyl|23000|0.92|4|14|GL,GL Navigator,GLX
MG|ZS|SUV|Petrol|FWD|1.5L 4cyl|24000|0.87|4|8|Excite,Essence
BMW|X3|SUV|Petrol|AWD|2.0L 4cyl|80000|0.87|2|12|xDrive20i,xDrive30i
Mercedes-Benz|C-Class|Sedan|Petrol|RWD|2.0L 4cyl|78000|0.865|2|12|C200,C300
Tesla|Model 3|Sedan|Electric|RWD|Electric motor|60000|0.86|2|7|Standard Range,Long Range
"""


def _parse(line: str) -> Model:
    make, name, body, fuel, drivetrain, engine, price, retention, popularity, oldest, badges = line.split("|")
    figures = int(price), float(retention), int(popularity), int(oldest)
    return Model(make, name, body, fuel, drivetrain, engine, *figures, tuple(badges.split(",")))


MODELS = tuple(_parse(line) for line in _TABLE.strip().splitlines())
COLOURS = ("White", "White", "White", "Silver", "Silver", "Grey", "Grey", "Black", "Blue", "Red", "Green")
