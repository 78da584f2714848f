import pytest

from urbanlab.tables.place_names import match_places, near_matches


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("七台河", "七台河市"),
        ("杭州", "杭州市"),
        ("北  京", "北京市"),
        ("广西省", "广西壮族自治区"),
        ("内蒙古", "内蒙古自治区"),
        ("新疆", "新疆维吾尔自治区"),
        ("恩施州", "恩施土家族苗族自治州"),
        ("阿拉善", "阿拉善盟"),
        ("서울", "서울특별시"),
        (" NEW  york", "New York"),
        ("Sao Paulo", "São Paulo"),
        ("Xian", "Xi'an"),
        ("1001.0", "01001"),
        ("OHIO / Adams", "Ohio / Adams County"),
        ("1 / 3", "01 / 003"),
    ],
)
def test_spellings_of_one_place_match_both_ways(one, other):
    assert match_places([one], [other, "elsewhere"]) == {one: other}
    assert match_places([other], [one, "elsewhere"]) == {other: one}


@pytest.mark.parametrize(
    ("names", "known"),
    [
        (["吉林省"], ["吉林市"]),
        (["长沙县"], ["长沙市"]),
        (["和田地区"], ["和田市"]),
        (["朝阳"], ["朝阳市", "朝阳区"]),
        (["朝阳市", "朝阳区"], ["朝阳"]),
        (["Carson"], ["Carson City"]),
        (["1-11"], ["11-1"]),
        (["1"], ["01", "001"]),
        (["Ohio / Adams"], ["Iowa / Adams"]),
    ],
)
def test_different_or_doubtful_places_do_not_match(names, known):
    assert match_places(names, known) == {}


def test_a_place_is_taken_once_and_by_the_closest_name():
    assert match_places(["吉林", "吉林市"], ["吉林市"]) == {"吉林市": "吉林市"}


def test_near_matches_are_misprints_and_never_other_codes():
    known = ["Hangzhou", "襄阳市", "110102", "Ward 12", "Carson City", "Leeds"]
    assert near_matches(["Hangzou", "襄樊市", "110101", "Ward 11", "Carson", "York"], known) == {
        "Hangzou": ["Hangzhou"],
        "襄樊市": ["襄阳市"],
        "Carson": ["Carson City"],
    }
