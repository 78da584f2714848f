# Download the data of Xu, Chen and Chen (2023) from its authors' repository, and verify it.
#   urbanlab fetch dataset=county10
dataset: all  # city5, city10, county5, county10 or all
root: null  # where to put it; by default the cache, where data.source=xu2023 looks
url: null  # a mirror of the repository
seed: 0  # not used
