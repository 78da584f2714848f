kind: paper  # the published sides, or rows at random whatever their place
seed: 0
test: 0.1
val: 0.1111
