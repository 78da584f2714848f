name: buildings
_target_: urbanlab.data.buildings.BuildingsDataModule
buildings: null  # footprints: GeoParquet, GeoPackage, GeoJSON, shapefile or .osm.pbf; by default a simulated city
venues: null  # points or areas, or a table with lon and lat; an OpenStreetMap extract gives its own
target: null  # in place of venues: a column of 0 and 1
stations: null  # points
landuse: null  # polygons
centres: null  # points, or a list such as [[2.35,48.86]] of longitude and latitude
id: id  # the column of ids; without it, feature numbers
height: height  # the column of heights in metres, which are also drawn on the map
landuse_column: null  # by default one with a usual name, such as landuse
drop: []  # columns that are not attributes
measures: true  # add the shape and neighbourhood measures
snap: 5.0  # metres from a footprint within which a venue still belongs to it
venue_tag: amenity  # in an OpenStreetMap extract: the venues' tag, and its values
venue_kinds: [restaurant, cafe, fast_food, food_court]
block: null  # the side of a spatial block in metres; by default sized to the city
buffer: null  # metres between the sides of a split; by default a tenth of a block
