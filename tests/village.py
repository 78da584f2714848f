import pytest


@pytest.fixture
def on_village(tmp_path):
    """Options to train on 24 simulated houses, two in each block, and to predict them."""
    import geopandas as gpd
    import shapely

    corners = [(500_010 + 25 * (n % 8), 100_010 + 50 * (n // 8)) for n in range(24)]
    houses = [shapely.box(x, y, x + 8 + n % 5, y + 10 + n % 7) for n, (x, y) in enumerate(corners)]
    columns = {"id": range(24), "eats": [0, 1] * 12}
    gpd.GeoDataFrame(columns, geometry=houses, crs=32631).to_parquet(path := tmp_path / "village.parquet")
    return ["data=buildings", f"data.buildings={path}", "data.target=eats", "data.block=50"], [
        f"input={path}"
    ]
