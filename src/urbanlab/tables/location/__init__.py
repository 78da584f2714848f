"""Where the places of a table are: coordinates, shapes, regions and neighbours."""
