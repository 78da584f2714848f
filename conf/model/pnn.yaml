name: pnn
_target_: urbanlab.models.parzen.PNN
scaling: log
sigma: null  # the window's width; null chooses it by leaving one place out
prior: counts  # counts sums a class's windows, and equal averages them
unit_length: false  # scale each row to length 1, as published
