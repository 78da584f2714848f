name: sofm
_target_: urbanlab.models.sofm.SOFMModule
scaling: log  # log, standard, minmax or none
size: null  # rows and columns, such as 25x15; null gives a square of about 5 sqrt(rows) units, up to 30x30
grid: rectangular  # or hexagonal
start: pca  # or samples
rule: batch  # or online, as published: a row at a time, with a hard radius
epochs: 30
radius: null  # of the first neighbourhood, in steps of the grid; null is a third of the longer side
final_radius: 0.3  # fits the rows closely; 1 gives a smoother, better ordered map
overshoot: 1.9  # the length of a batch update until the map settles; 1 is the plain rule
rate: 0.9  # the online rule's first learning rate
