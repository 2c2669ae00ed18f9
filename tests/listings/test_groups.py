from crawl_assets.listings.groups import suggested_groups
from tests.dealers import advert
from tests.listings.test_vehicles import vehicles_in


def branch(watch, prefix, numbers=range(24), **more):
    return watch.dealer([advert(n, vin=None, stock=f"{prefix}{5000 + n}") for n in numbers], **more)


def suggested(watch):
    with watch.database.read() as connection:
        return [(each.keys, each.shared_cars) for each in suggested_groups(connection)]


def test_six_branches_are_suggested_and_their_24_cars_count_once_when_declared(
    either_watch, yardwatch, tmp_path
):
    watch = either_watch
    branches = [branch(watch, prefix) for prefix in "ABCDEF"]
    branch(watch, "X", [0, 30, 31, 32])  # one like car is chance
    watch.deep()
    assert (vehicles_in(watch), suggested(watch)) == (148, [([each.key for each in branches], 24)])
    assert "yard-6 seem to share 24 cars" in yardwatch("status").out

    rows = (f"{each.url},{name}" for each, name in zip(branches, ["Acme", "ACME "] * 3, strict=True))
    (tmp_path / "list.csv").write_text("\n".join(["url,Dealer Group", *rows]))
    yardwatch("sources", "import", tmp_path / "list.csv")
    assert (vehicles_in(watch), suggested(watch)) == (28, [])

    for each, prefix in zip(branches, "AB", strict=False):
        each.add(advert(40, vin=None, stock=f"{prefix}40"))
        watch.deep()
    assert vehicles_in(watch) == 29

    yardwatch("sources", "add", branches[0].url, "--group", "")
    assert vehicles_in(watch) == 29 + 25


def test_a_marketplace_and_dealers_whose_cars_are_linked_already_are_not_suggested(watch):
    branch(watch, "A", range(4))
    branch(watch, "M", range(4), kind="marketplace")
    for _ in range(2):
        watch.dealer([advert(n) for n in range(10, 14)])
    watch.deep()
    assert (vehicles_in(watch), suggested(watch)) == (12, [])
