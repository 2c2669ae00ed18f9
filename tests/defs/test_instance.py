import dagster as dg
import pytest

from crawl_assets.defs.instance import dagster_instance


def test_a_first_use_that_dies_while_dagster_makes_its_tables_does_not_break_the_next(settings, monkeypatch):
    def die(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr("dagster._core.storage.event_log.schema.SqlEventLogStorageMetadata.create_all", die)
        dagster_instance(settings)
    with dagster_instance(settings) as instance:
        instance.report_runless_asset_event(dg.AssetMaterialization("sources"))
        assert instance.get_asset_keys() == [dg.AssetKey("sources")]
