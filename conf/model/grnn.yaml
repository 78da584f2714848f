name: grnn
_target_: urbanlab.models.parzen.GRNN
scaling: log
sigma: null  # the window's width; null chooses it by leaving one place out
