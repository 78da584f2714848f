"""The cities of the Chinese censuses of 2010 and 2020, as one table with an indicator system."""

from pathlib import Path

import pandas as pd

from benchmarks.harness import real_data

POPULATIONS = {"before": "population_2010", "after": "population_2020"}
PEOPLE, WORKERS, HOMES = "人口数_合计", "各种行业人口总计", "家庭户户数_长表"
# Each indicator's group, direction, census column, and the column that it is a percentage of.
INDICATORS = {
    "人口": ("population", "benefit", PEOPLE, None),
    "城镇化率": ("population", "benefit", "城镇人口", PEOPLE),
    "老年人口比重": ("population", "cost", "人口比重_65岁及以上", None),
    "制造业比重": ("economy", "benefit", "制造业", WORKERS),
    "农业比重": ("economy", "cost", "农林牧渔业", WORKERS),
    "采矿业比重": ("economy", "cost", "采矿业", WORKERS),
    "城区人口比重": ("space", "benefit", "城区人口", PEOPLE),
    "人均住房面积": ("space", "benefit", "人均住房建筑面积", None),
    "电梯住房比重": ("space", "benefit", "住房所在建筑有电梯", HOMES),
    "受教育年限": ("society", "benefit", "平均受教育年限_合计", None),
    "文盲率": ("society", "cost", "文盲占15岁及以上人口比重", None),
    "汽车拥有率": ("society", "benefit", "拥有家用汽车", HOMES),
}
SYSTEM = {
    "id": "code",
    "name": "name",
    "region": "region",
    "indicators": {name: {"group": group, "direction": way} for name, (group, way, *_) in INDICATORS.items()},
}


def census_columns(data: Path) -> pd.DataFrame:
    """Every column of 2020, with both populations on comparable boundaries."""
    populations = pd.read_csv(data / "china_census/population.csv", usecols=["code", *POPULATIONS.values()])
    return pd.read_csv(data / "china_census/indicators_2020.csv").merge(populations, on="code")


def census_cities(data: Path) -> pd.DataFrame:
    census = census_columns(data)
    indicators = {
        name: 100 * census[column] / census[whole] if whole else census[column]
        for name, (*_, column, whole) in INDICATORS.items()
    }
    return census[["code", "name", "region", *POPULATIONS.values()]].assign(**indicators)


def sixty_indicators() -> tuple[pd.DataFrame, dict]:
    census = census_columns(real_data())
    columns = census.drop(columns=list(POPULATIONS.values())).iloc[:, -60:]
    columns = columns.apply(lambda column: column / census[PEOPLE] if column.max() > 1000 else column)
    return census[["code", "name"]].join(columns), {"id": "code", "name": "name", "indicators": list(columns)}
