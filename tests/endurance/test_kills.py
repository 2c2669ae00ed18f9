from tests.endurance.kills import differences


def test_a_pass_that_is_killed_and_run_again_stores_what_an_undisturbed_one_does(tmp_path):
    found, kills = differences(tmp_path, rounds=3, yards=12)
    assert kills >= 3
    assert found == []
