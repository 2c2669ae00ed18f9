"""Settles a car's year, make, model and variant."""

from itertools import chain

from crawl_assets.pages.judging.claims import Claim, FieldClaims, parts, vote
from crawl_assets.pages.judging.subject import Subject
from crawl_assets.vocabulary import normalise
from crawl_assets.vocabulary.makes import MAKES, name_key
from crawl_assets.vocabulary.models import known_model
from crawl_assets.vocabulary.names import name_in, split_model, unlisted_name_in


def identify(subject: Subject, claims: FieldClaims) -> dict[str, Claim]:
    addressed = subject.addressed
    names = [Claim(subject.headline.name, 4.0, "heading")] if subject.headline else []
    if subject.titled and (not names or subject.titled.make == names[0].value.make):
        names.append(Claim(subject.titled, 1.5, "title"))
    names += claims.of("named")
    names += parts(claims.of("name"), name_in)
    names = names or _unlisted_name(subject, claims) or _split_name(claims)
    settled = {"make": vote(parts(names, lambda name: name.make)) or _labelled_make(claims)}
    if settled["make"] is None and addressed and addressed.year:
        settled["make"] = Claim(addressed.make, 1.0, "URL")
    make = settled["make"].value if settled["make"] else None
    names = [claim for claim in names if claim.value.make == make]
    if addressed and addressed.make == make:
        names.append(Claim(addressed._replace(variant=None), 0.7, "URL"))
    settled["model"] = model = _model(make, names, claims)
    settled["year"] = _year(names, claims, model.value if model else None, subject)
    settled["variant"] = _variant(make, model.value, names, claims) if model else None
    conditions = parts(names, lambda name: name.condition) + claims.of("condition")
    # schema.org has no word for a demonstrator, so one that is called new or used is still a demo.
    demos = [claim for claim in conditions if claim.value == "demo" and claim.weight >= 0.6]
    settled["condition"] = vote(demos or conditions)
    return {field: claim for field, claim in settled.items() if claim}


def _unlisted_name(subject: Subject, claims: FieldClaims) -> list[Claim]:
    """A make that we do not know, on a page whose odometer or VIN shows that its heading names a vehicle."""
    name = next(filter(None, map(unlisted_name_in, subject.page.headings(1))), None)
    if name is None or not (claims.of("odometer") or claims.of("vin")):
        return []
    labelled = claims.values("make")
    return [Claim(name, 4.0, "heading")] if not labelled or name.make in labelled else []


def _split_name(claims: FieldClaims) -> list[Claim]:
    """One that the labels divide inside its make: "Land", "Rover Defender"."""
    make, model = _labelled_make(claims), claims.first("model")
    name = make and model and name_in(f"{make.value} {model.value}")
    return [make._replace(value=name)] if make and name and name.make != make.value else []


def _labelled_make(claims: FieldClaims) -> Claim | None:
    labelled = [claim for claim in claims.of("make") if claim.value in MAKES or claim.weight >= 2.5]
    return vote(labelled) if claims.of("model") else None


def _model(make: str | None, names: list[Claim], claims: FieldClaims) -> Claim | None:
    named = parts(names, lambda name: name.model)
    written = name_key("".join(f"{name.model}{name.variant}" for name, _, origin in names if origin != "URL"))
    variants = [name_key(each) for each in claims.values("variant")]
    given = []
    for raw, weight, origin in claims.of("model"):
        model, rest = split_model(make, raw)
        # With the badge given apart, the model is all of its field, whether or not we know the name.
        if rest and variants and len(raw.split()) <= 3 and rest.split()[0].isalpha() and len(rest) > 3:
            has_badge = any(each in name_key(raw) or name_key(rest) in each for each in variants)
            model = model if has_badge else normalise.model(make, raw)
        # A labelled "Model" may be a maker's code, which the car's name does not bear out.
        if model and (not named or name_key(model) in written or model.endswith(("Series", "-Class"))):
            given.append(Claim(model, weight + 3 * (weight >= 2.5), origin))
    best = vote([*named, *given])
    if best is None:
        return None
    longer = (each for each in named if each.origin != "URL" and _goes_on_from(make, best.value, each.value))
    if known_model(make, best.value.split()):
        return next(longer, best)
    # A label may hold a badge, or a scrap such as the "Land" of a name that was split at its spaces.
    listed = (each for each in named if each.origin == "heading" and known_model(make, each.value.split()))
    return next(chain(longer, listed), best)


def _goes_on_from(make: str | None, model: str, longer: str) -> bool:
    """As a Pajero Sport does from a Pajero, and a TTS from a TT."""
    is_listed = longer != model and longer.startswith(model) and known_model(make, longer.split())
    return bool(is_listed) or longer.startswith(f"{model} ")


def _year(names: list[Claim], claims: FieldClaims, model: str | None, subject: Subject) -> Claim | None:
    advertised = parts(names, lambda name: name.year)
    if advertised and advertised[0].origin == "heading":
        # A number inside a heading may be a badge or a stock number that looks like a year.
        labelled, year = claims.first("year"), advertised[0].value
        is_inside = subject.headline and str(year) not in subject.headline.text[:10]
        if is_inside and labelled and labelled.weight > 2.5 and abs(labelled.value - year) > 2:
            return labelled
        return vote([each for each in (*advertised, *claims.of("year")) if each.value == advertised[0].value])
    loose = [claim for claim in claims.of("loose_year") if claim.weight > 0.5 and str(claim.value) != model]
    in_address = [claim for claim in advertised if claim.origin == "URL"]
    stated = [claim for claim in (*advertised, *claims.of("year")) if claim.origin != "URL"]
    in_turn = (stated and stated + in_address, claims.of("built"), claims.of("registered"), in_address, loose)
    return vote(next(filter(None, in_turn), []), tie_is_unknown=True)


def _variant(make: str | None, model: str, names: list[Claim], claims: FieldClaims) -> Claim | None:
    badge, series = claims.first("variant"), claims.first("series")
    if badge and (repeated := name_in(badge.value)) and repeated.make == make:
        badge = badge._replace(value=repeated.variant) if repeated.variant else None
    if badge and badge.weight >= 1.5:
        apart = series and name_key(series.value) not in name_key(badge.value)
        return badge._replace(value=f"{badge.value} {series.value}") if series and apart else badge
    for name, weight, origin in names:
        if name.model and name.model != model and name_key(name.model) not in name_key(model):
            return Claim(f"{name.model} {name.variant or ''}".strip(), weight, origin)  # a 3 Series' 320i
        if name.model == model and name.variant:
            return Claim(name.variant, weight, origin)
    rests = parts(claims.of("model"), lambda raw: split_model(make, raw)[1])
    return next((rest for rest in rests if name_key(rest.value) not in name_key(model)), None)
